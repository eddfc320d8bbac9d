import type { Edit } from './edits.ts';
import type { Node } from './syntax.ts';

export type Tree = 'hollow' | 'twist';

export interface Declaration {
  /** A `statement` runs when its file loads and has no name of its own. */
  kind: 'function' | 'constructor' | 'value' | 'statement' | 'type' | 'import';
  name: string;
  /** The enclosing classes, namespaces or objects, joined by dots. */
  owner: string;
  /** The function, the value's expression, or else the same as `whole`. */
  node: Node;
  /** All of it, with its keywords and decorators. */
  whole: Node;
  /** Other files can name it. */
  exposed: boolean;
  /** The type of a value or field, where old code compiles only against the same one. */
  type?: string;
  /** Decorators, annotations, bases or tags that have an effect and cannot be restored. */
  marks?: string;
  /** Code that declares it without the others in `whole`. Null when it is of no use by itself. */
  alone?: string | null;
  imports?: { module: string };
}

export interface Parameter {
  node: Node;
  name: string;
  /** Empty where types do not decide whether code runs. */
  type: string;
  fallback?: Node | null;
}

export interface Signature {
  parameters: Parameter[];
  /** Whatever else a body relies on: result types, or being a generator. */
  result: string;
}

/** Old text, with the names that the change gave to what it mentions. */
export type OldText = (node: Node) => string;

export interface Language {
  name: string;
  /** Old code must pass a compiler, and sees what the other files of its folder declare. */
  compiled: boolean;
  namesFilesAfterTypes?: boolean;
  lineComment: string;
  outline(root: Node): Declaration[];
  signature(fn: Node): Signature;
  /** Takes the behaviour out of a new declaration, or out of the functions that it holds. */
  disable(declaration: Declaration, tree: Tree, file: string): Edit[];
  /** Puts back the old body or value. Null when it cannot stand in the new declaration. */
  restore(now: Declaration, old: Declaration, text: OldText): Edit[] | null;
  /** Whether an old body can serve under a result that differs from its own. */
  extendsResult?(now: string, old: string): boolean;
  /** An argument for a parameter that is not read. Absent where a call may simply leave arguments out. */
  placeholder?(parameter: Parameter): string | null;
  /** Whether a module is there without being a dependency, which the change may have dropped. */
  alwaysImportable(module: string, root: Node): boolean;
  /** Where imports go, in languages that do not take them between declarations. */
  importsAt?(root: Node): number;
  /** What a rewritten file needs at its top and at its end, for the other edits to work. */
  preamble?(root: Node): Edit;
  appendix?(tree: Tree, file: string): string;
}
