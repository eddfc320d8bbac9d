const GRAMMARS = [
  [/(?<!\.d)\.[cm]?ts$/, 'TypeScript'],
  [/\.tsx$/, 'Tsx'],
  [/\.([cm]?js|jsx)$/, 'JavaScript'],
  [/\.py$/, 'python'],
  [/\.java$/, 'java'],
  [/\.go$/, 'go'],
] as const;

export type Grammar = (typeof GRAMMARS)[number][1];

export const grammarOf = (path: string): Grammar | undefined => GRAMMARS.find(([name]) => name.test(path))?.[1];

/** Whether a file can be hollowed. Asking does not load the parser. */
export const hasAdapter = (path: string): boolean => grammarOf(path) !== undefined;
