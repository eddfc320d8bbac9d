import { join } from 'node:path';
import { isNode, isScalar, isSeq, parseDocument, type YAMLSeq } from 'yaml';
import { addSignOffs } from '../../core/sign-offs/edit.ts';
import { parseSignOffs } from '../../core/sign-offs/sign-offs.ts';
import type { Repository } from '../../git/repository.ts';
import { withLock } from '../../process/lock.ts';
import { readText, writeAtomically } from '../../store/files.ts';

/** Adds to each obligation's list in the sign-off file, or with `replace` sets it. Comments stay where they are. */
export function recordLinks(repo: Repository, path: string, links: Map<string, string[]>, replace = false) {
  const file = join(repo.root, path);
  return withLock(join(repo.stateDir, 'sign-offs.lock'), async () => {
    const text = readText(file);
    const earlier = new Map(Object.entries(parseSignOffs(text, path).links));
    const fresh = [...links].filter(([key, tests]) => !earlier.has(key) && tests.length > 0);
    const edits = [...links].filter(
      ([key, tests]) => earlier.has(key) && (replace || tests.some((test) => !earlier.get(key)?.includes(test))),
    );
    if (fresh.length + edits.length === 0) return;
    const edited = text !== null && edits.length > 0 ? editLists(text, edits, replace) : text;
    writeAtomically(file, addSignOffs(edited, { links: Object.fromEntries(fresh) }));
  });
}

function editLists(text: string, edits: [string, string[]][], replace: boolean): string {
  const document = parseDocument(text, { schema: 'failsafe' });
  for (const [key, tests] of edits) {
    const node = document.getIn(['links', key], true);
    const list = isSeq(node)
      ? node
      : (document.createNode(isNode(node) ? [node.toJS(document)].flat() : []) as YAMLSeq);
    if (isScalar(node)) list.items = [node];
    const textOf = (item: unknown) => String(isScalar(item) ? item.value : item);
    const kept = list.items.filter((item) => !replace || tests.includes(textOf(item)));
    const added = tests.filter((test) => !kept.some((item) => textOf(item) === test));
    list.items = [...kept, ...added.map((test) => document.createNode(test))];
    document.setIn(['links', key], list);
  }
  return document.toString({ lineWidth: 0 });
}
