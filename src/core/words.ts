export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more" */
export function listSome(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** One line of at most `length` characters. */
export function abridge(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

export const shortSha = (sha: string): string => sha.slice(0, 7);

/** The text as one word of a shell command that a person can paste. */
export const shellWord = (text: string): string =>
  /^[\p{L}\p{N}_./:@%+,=-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** "850ms", "42s", "3m 05s", "1h 20m" */
export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const twoDigits = (amount: number) => String(amount % 60).padStart(2, '0');
  if (seconds < 60) return seconds < 1 ? `${Math.round(ms)}ms` : `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${twoDigits(seconds)}s` : `${Math.floor(minutes / 60)}h ${twoDigits(minutes)}m`;
}

/** Equal but for line ends, or both missing. */
export const sameText = (one?: string | null, other?: string | null): boolean =>
  one?.replaceAll('\r', '') === other?.replaceAll('\r', '');

/** `not_verified` is "not verified". */
export const inWords = (token: string): string => token.replaceAll('_', ' ');
