import type { Declaration } from './declaration.ts';
import { scan } from './scan.ts';

const NAMED_SUBTEST = /\.Run\("([\w .,-]+)",/g;

/** A Go subtest is declared by its whole test function. This leaves out the subtests that have some other name. */
export function withoutSiblings(declaration: Declaration, name: string): Declaration {
  if (!declaration.file.endsWith('.go') || !name.includes('/')) return declaration;
  const { code, after } = scan(declaration.body, 'go');
  let [body, from, ownEnd] = ['', 0, 0];
  for (const { 1: sibling = '', index } of code.matchAll(NAMED_SUBTEST)) {
    const reported = sibling.replaceAll(' ', '_');
    if (name.endsWith(`/${reported}`)) ownEnd = after(index + '.Run'.length);
    if (index < Math.max(from, ownEnd) || name.includes(reported)) continue;
    body += code.slice(from, index);
    from = after(index + '.Run'.length);
  }
  return { ...declaration, body: body + code.slice(from) };
}
