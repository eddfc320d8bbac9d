// Each Unicode class in a pattern takes about a millisecond to compile, which adds up to much of a short command.
// So the patterns that read every line match loosely, and ask these about what they found.

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

/** Where the first letter or digit stands, or -1. */
export const firstWordAt = (text: string): number => (/^[a-zA-Z\d]/.test(text) ? 0 : text.search(/[\p{L}\p{N}]/u));

export const hasWords = (text: string): boolean => firstWordAt(text) >= 0;

/** Nothing but letters, with their accents. */
export const isLetters = (text: string): boolean => (isAscii(text) ? /^[a-zA-Z]+$/ : /^[\p{L}\p{M}]+$/u).test(text);

export const isWordCharacter = (character: string): boolean =>
  (character < '\x80' ? /[a-zA-Z\d]/ : /[\p{L}\p{M}\p{N}]/u).test(character);

export const startsWithLetter = ([first = '']: string): boolean => isLetters(first);
