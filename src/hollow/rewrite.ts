import { applyEdits, type Edit, insert } from './edits.ts';
import type { Declaration, Tree } from './language.ts';
import type { Restoration } from './restore.ts';
import type { Located, SourceFile } from './source-file.ts';
import { indentOf, kindOf, reindent, startOf } from './syntax.ts';

export interface FilePlan {
  file: SourceFile;
  added: Declaration[];
  restored: (Restoration & { declaration: Declaration })[];
  /** Changed, but in syntax that the parser does not know. */
  unreadable: Declaration[];
}

/** The file's text in one tree, or null when it is the same as at head. */
export function rewrite({ file, added, restored }: FilePlan, tree: Tree): string | null {
  const { language, after, path } = file;
  const edits = [
    ...bringBack(file, restored),
    ...restored.flatMap((restoration) => restoration.edits),
    ...added.flatMap((declaration) => language.disable(declaration, tree, path)),
  ];
  if (edits.length === 0) return null;
  // What was replaced stays as a comment, so that a test which searches the source finds what it finds at head.
  const replaced = edits
    .filter(({ start, end }) => end > start)
    .flatMap(({ start, end }) => after.text.slice(start, end).split(/\r\n|[\n\r\u2028\u2029]/))
    .map((line) => `\n${language.lineComment} ${line}`);
  const code = applyEdits(after.text, language.preamble ? [language.preamble(after.root), ...edits] : edits);
  return `${code}\n${language.appendix?.(tree, path) ?? ''}${replaced.join('')}\n`;
}

function bringBack(file: SourceFile, restored: FilePlan['restored']): Edit[] {
  const needs = new Map<string, Located>();
  for (const need of restored.flatMap((restoration) => restoration.needs)) {
    const { imports, whole } = need.declaration;
    needs.set(imports?.statement ?? `${need.file.path}\0${startOf(whole)}`, need);
  }
  const [first] = restored;
  if (!first) return [];
  return [...needs.values()]
    .sort((a, b) => startOf(a.declaration.whole) - startOf(b.declaration.whole))
    .map(({ declaration: { imports, whole, owner } }) => {
      const importsAt = imports && file.language.importsAt?.(file.after.root);
      if (imports && importsAt !== undefined) return insert(importsAt, `\n${imports.statement}\n`);
      const sibling = file.after.declarations.find((it) => it.owner === owner && fitsBeside(it, whole));
      const isTopLevel = kindOf(whole.parent()) === kindOf(file.after.root) || imports;
      // Ahead of the first restored code, which may run as the file loads.
      const topLevel = [first.declaration.whole, ...first.declaration.whole.ancestors()].at(-2);
      const anchor = (isTopLevel ? topLevel : sibling?.whole) ?? first.declaration.whole;
      const text = imports?.statement ?? reindent(whole, whole.text(), indentOf(anchor));
      const separator = kindOf(whole.parent()) === 'object' ? ',' : whole.next()?.is(';') ? ';' : '';
      return insert(startOf(anchor), `${text}${separator}\n${indentOf(anchor)}`);
    });
}

const fitsBeside = (sibling: Declaration, member: Declaration['whole']) =>
  kindOf(sibling.whole.parent()) === kindOf(member.parent());
