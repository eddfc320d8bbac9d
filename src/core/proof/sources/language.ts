import { fileNameOf } from '../../file-names.ts';

export type Language = 'script' | 'python' | 'java' | 'go' | 'rust' | 'other';

const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, 'script'],
  [/\.py$/, 'python'],
  [/\.java$/, 'java'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [
    /\.(c|cc|cpp|cxx|h|hpp|cs|fs|kt|scala|groovy|clj|rb|php|pl|pm|lua|swift|m|dart|exs?|erl|hs|ml|zig|r|jl|sh|bash|bats|ps1|awk|vue|svelte|sql|pyx)$/i,
    'other',
  ],
];

/** Null for data and prose. */
export const languageOf = (path: string): Language | null => LANGUAGES.find(([name]) => name.test(path))?.[1] ?? null;

export const stemOf = (path: string): string => fileNameOf(path).replace(/(?<=.)\.[^.]*$/, '');
