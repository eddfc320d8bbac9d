import { isMap, parseDocument, visit } from 'yaml';
import type { SignOffs } from './sign-offs.ts';

const HEADER = '# Sign-offs and test links for the spec beside this file. Commit it with the spec.\n';

/** Adds entries to a sign-off file, and keeps what is there, comments included. */
export function addSignOffs(text: string | null, additions: Partial<SignOffs>): string {
  const document = parseDocument(text ?? '', { schema: 'failsafe' });
  const { only, accepted, ...sections } = additions;
  for (const [section, entries] of Object.entries(sections)) {
    for (const [key, value] of Object.entries(entries)) {
      if (!isMap(document.get(section))) document.set(section, document.createNode({}));
      document.setIn([section, key], document.createNode(value));
    }
  }
  if (only) document.set('only', document.createNode(only));
  if (accepted) document.set('accepted', document.createNode(accepted));
  // Other YAML readers would take an unquoted 2.10 for a number.
  visit(document, {
    Scalar(_, node) {
      if (!node.type && /^[\d.]+$/.test(String(node.value))) node.type = 'QUOTE_DOUBLE';
    },
  });
  return (text === null ? HEADER : '') + document.toString({ lineWidth: 0 });
}
