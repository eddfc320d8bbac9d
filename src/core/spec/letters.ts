// Each Unicode class in a pattern takes about a millisecond to compile, which adds up to much of a short command.
// So the patterns that read every line match loosely, and ask these about what they found.

/** Where the first letter or digit stands, or -1. */
export const firstWordAt = (text: string): number => text.search(/[\p{L}\p{N}]/u);

export const hasWords = (text: string): boolean => firstWordAt(text) >= 0;

/** Nothing but letters, with their accents. */
export const isLetters = (text: string): boolean => /^[a-zA-Z]+$/.test(text) || /^[\p{L}\p{M}]+$/u.test(text);

export const startsWithLetter = ([first = '']: string): boolean => isLetters(first);
