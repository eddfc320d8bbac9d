import type { SgNode } from '@ast-grep/napi';

export type Node = SgNode;

export const kindOf = (node: Node | null | undefined): string => String(node?.kind() ?? '');
export const startOf = (node: Node): number => node.range().start.index;
export const field = (node: Node | null | undefined, name: string): Node | null => node?.field(name) ?? null;
export const fieldText = (node: Node | null | undefined, name: string): string => field(node, name)?.text() ?? '';
export const hasChild = (node: Node, kind: string): boolean => node.children().some((child) => child.is(kind));
export const withoutSpace = (text: string): string => text.replace(/\s+/g, '');

const isComment = (node: Node) => kindOf(node).endsWith('comment');

/** Where its code ends. The parser may count a comment after a closing brace as part of the block. */
export function endOf(node: Node): number {
  let last = node;
  for (let child = last.children().at(-1); child; child = last.children().at(-1)) last = child;
  const before = isComment(last) && last.prev();
  return before ? endOf(before) : node.range().end.index;
}

export const codeOf = (node: Node): string => node.text().slice(0, endOf(node) - startOf(node));

/** Named children, without comments. */
export const partsOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren().filter((child) => !isComment(child)) ?? [];

/** Nodes of the wanted kinds in source order, looking neither inside them nor inside the `closed` kinds. */
export function outermost(root: Node, wanted: readonly string[], closed: readonly string[] = []): Node[] {
  const found: Node[] = [];
  walk(root, (node, kind) => {
    if (wanted.includes(kind)) found.push(node);
    return !wanted.includes(kind) && !closed.includes(kind);
  });
  return found;
}

export function identifiersIn(root: Node): Node[] {
  const found: Node[] = [];
  walk(root, (node, kind) => {
    if (kind.includes('identifier') && node.isLeaf()) found.push(node);
    return true;
  });
  return found;
}

export const namesIn = (root: Node): Set<string> => new Set(identifiersIn(root).map((node) => node.text()));

const LAYOUT = [',', ';', 'string_start', 'string_end', '"', "'"];

/** The code without its comments and layout. Arguments of calls to `maskedCalls` are left out. */
export function tokensOf(root: Node, maskedCalls?: ReadonlySet<string>): string[] {
  const tokens: string[] = [];
  walk(root, (node, kind) => {
    if (isComment(node) || LAYOUT.includes(kind)) return false;
    if (kind === 'argument_list' && maskedCalls?.has(tokens.at(-1) ?? '')) return false;
    // Python's blocks have no closing token, so their length stands for their indentation.
    if (kind === 'block') tokens.push(`${partsOf(node).length} statements`);
    const atomic = node.isLeaf() || kind === 'string_content';
    if (atomic) tokens.push(node.text());
    return !atomic;
  });
  return tokens;
}

/** A re-export has no behaviour, and the grammar lacks some of its forms. */
export const hasSyntaxError = (node: Node): boolean =>
  node.findAll({ rule: { kind: 'ERROR' } }).some((error) => !/^export\s+type\s*\*/.test(error.parent()?.text() ?? ''));

/** Without recursion, because a long chain of operators is a deep tree. */
function walk(root: Node, enter: (node: Node, kind: string) => boolean): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!enter(node, kindOf(node))) continue;
    for (const child of node.children().reverse()) pending.push(child);
  }
}

const sources = new WeakMap<object, string>();

/** The white space that starts the node's first line. */
export function indentOf(node: Node): string {
  const tree = node.getRoot();
  const source = sources.get(tree) ?? tree.root().text();
  sources.set(tree, source);
  const at = startOf(node) - startOf(tree.root());
  return /^[ \t]*/.exec(source.slice(source.lastIndexOf('\n', at) + 1, at))?.[0] ?? '';
}

/** Moves text from the depth of the node that it was taken from to another. */
export const reindent = (from: Node, text: string, indent: string): string =>
  text.replaceAll(`\n${indentOf(from)}`, `\n${indent}`);
