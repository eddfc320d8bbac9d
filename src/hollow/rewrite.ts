import { applyEdits, type Edit, insert } from './edits.ts';
import type { Declaration, Tree } from './language.ts';
import type { Need } from './needs.ts';
import type { Restoration } from './restore.ts';
import type { SourceFile } from './source-file.ts';
import { codeOf, endOf, indentOf, kindOf, type Node, reindent, startOf } from './syntax.ts';

export interface FilePlan {
  file: SourceFile;
  /** New, or changed so much that the old code cannot be put back. */
  added: Declaration[];
  restored: Restoration[];
  /** New functions that have no behaviour to take out. */
  stubs: Declaration[];
  /** Changed, but in syntax that the parser does not know. */
  unreadable: Declaration[];
}

/** The file's text in one tree, or null when the file has no part in it. */
export function rewrite({ file, added, restored, stubs }: FilePlan, needs: Need[], tree: Tree): string | null {
  const { language, after, path } = file;
  if (file.isDeleted) return needs.length > 0 ? file.before.text : null;
  const edits = [
    ...bringBack(file, needs, restored[0]?.declaration.whole),
    ...restored.flatMap((restoration) => restoration.edits),
    ...added.flatMap((declaration) => language.disable(declaration, tree, path)),
  ];
  if (edits.length === 0) return stubs.length > 0 ? after.text : null;
  // What was replaced stays as a comment, so that a test which searches the source finds what it finds at head.
  const replaced = edits
    .filter(({ start, end }) => end > start)
    .flatMap(({ start, end }) => after.text.slice(start, end).split(/\r\n|[\n\r\u2028\u2029]/))
    .map((line) => `\n${language.lineComment} ${line}`);
  const code = applyEdits(after.text, language.preamble ? [language.preamble(after.root), ...edits] : edits);
  return `${code}\n${language.appendix?.(tree, path) ?? ''}${replaced.join('')}\n`;
}

function bringBack({ language, after }: SourceFile, needs: Need[], firstRestored?: Node): Edit[] {
  // Ahead of the first restored code, which may run as the file loads.
  const topLevel = firstRestored && [firstRestored, ...firstRestored.ancestors()].at(-2);
  const edits = needs
    .map(({ declaration }) => declaration)
    .sort((a, b) => startOf(a.whole) - startOf(b.whole))
    .map(({ imports, alone, whole, owner }) => {
      const text = alone ?? codeOf(whole);
      if (imports && language.importsAt) return insert(language.importsAt(after.root), `\n${text}\n`);
      const isMember = !imports && kindOf(whole.parent()) !== kindOf(after.root);
      const isSibling = (it: Declaration) => it.owner === owner && kindOf(it.whole.parent()) === kindOf(whole.parent());
      const anchor = isMember ? after.declarations.find(isSibling)?.whole : topLevel;
      if (!anchor) return insert(endOf(after.root), isMember ? '' : `\n${text}\n`);
      const separator = kindOf(whole.parent()) === 'object' ? ',' : whole.next()?.is(';') ? ';' : '';
      const indent = indentOf(anchor);
      return insert(startOf(anchor), `${reindent(whole, text, indent)}${separator}\n${indent}`);
    });
  return [...new Map(edits.map((edit) => [`${edit.start} ${edit.text}`, edit])).values()];
}
