// Pieces of the patterns that read a test's assertions. The test's spaces are folded.

export const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'g');

/** A name, with any members, calls and indexes after it. */
export const SUBJECT = String.raw`((?:await |new )?[\w$](?:[\w$.]|\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\))*)`;
export const TEXT = `['"][^'"]*['"]`;
/** What follows the arguments that matter: perhaps a message, in any form, and the bracket. */
export const END = String.raw`(?:,(?:[^()]|\((?:[^()]|\([^()]*\))*\))*)?\)`;
export const PYTHON_END = String.raw`(?! ?(?:and\b|or\b|[=!]=))`;
export const OK = String.raw`assert(?:\.ok)?\(`;
export const EQUAL = String.raw`assert\.(?:strictE|e)qual\(`;
export const EXPECT = String.raw`expect\(${SUBJECT}${END}(?:\.resolves)?`;
