import { parse, registerDynamicLanguage } from '@ast-grep/napi';
import { groupBy } from '../core/collections.ts';
import { go } from './go/language.ts';
import type { Grammar } from './has-adapter.ts';
import { java } from './java/language.ts';
import { javascript, typescript } from './javascript/language.ts';
import type { Declaration, Language } from './language.ts';
import { python } from './python/language.ts';
import type { Node } from './syntax.ts';

const LANGUAGES: Record<Grammar, Language> = {
  TypeScript: typescript,
  Tsx: typescript,
  JavaScript: javascript,
  python,
  java,
  go,
};

export interface Version {
  text: string;
  root: Node;
  declarations: Declaration[];
  byName: Map<string, Declaration[]>;
}

/** A changed file. The side on which it is absent is empty. */
export interface SourceFile {
  path: string;
  oldPath: string;
  isDeleted: boolean;
  language: Language;
  before: Version;
  after: Version;
}

export interface Located {
  file: SourceFile;
  declaration: Declaration;
}

let registered: Promise<void> | undefined;

/** The parser takes extra grammars once in a process, so the first need for one loads all three. */
async function registerGrammars() {
  const [python, java, go] = await Promise.all([
    import('@ast-grep/lang-python'),
    import('@ast-grep/lang-java'),
    import('@ast-grep/lang-go'),
  ]);
  registerDynamicLanguage({ python: python.default, java: java.default, go: go.default });
}

export async function readVersion(grammar: Grammar, text: string): Promise<Version> {
  const language = languageOf(grammar);
  if (language.name !== javascript.name) {
    registered ??= registerGrammars();
    await registered;
  }
  const root = parse(grammar, text).root();
  const declarations = language.outline(root);
  return { text, root, declarations, byName: groupBy(declarations, ({ name }) => name) };
}

export const languageOf = (grammar: Grammar): Language => LANGUAGES[grammar];

export const isFunction = ({ kind }: Declaration): boolean => kind === 'function' || kind === 'constructor';
