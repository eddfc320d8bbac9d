// Pieces of the patterns that read a test's assertions. The test's spaces are folded.

export const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'g');

const QUOTED = ["'", '"', '`'].map((quote) => String.raw`${quote}(?:[^${quote}\\]|\\.)*${quote}`).join('|');
const UNBRACKETED = `${QUOTED}|[^()'"\`]`;
/** What stands between a call's brackets. A bracket inside a string does not count. */
export const ARGUMENTS = String.raw`(?:${UNBRACKETED}|\((?:${UNBRACKETED}|\((?:${UNBRACKETED})*\))*\))*`;

/** A name, with any members, calls and indexes after it. */
export const SUBJECT = String.raw`((?:await |new )?[\w$](?:[\w$.]|\[[^\]]*\]|\(${ARGUMENTS}\))*)`;
export const TEXT = `['"][^'"]*['"]`;
/** What follows the arguments that matter: perhaps a message, in any form, and the bracket. */
export const END = String.raw`(?:,${ARGUMENTS}| )?\)`;
export const PYTHON_END = String.raw`(?! ?(?:and\b|or\b|[=!]=))`;
export const OK = String.raw`assert(?:\.ok)?\( ?`;
export const EQUAL = String.raw`assert\.(?:strictE|e)qual\( ?`;
export const EXPECT = String.raw`expect\( ?${SUBJECT}${END}(?:\.resolves)?`;
