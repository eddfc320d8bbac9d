import { SuretyError } from '../errors.ts';
import { listSome } from '../words.ts';

export interface SpecFile {
  path: string;
  text: string;
}

export const MAX_SPEC_BYTES = 5 * 1024 * 1024;
export const MAX_OBLIGATIONS = 10_000;
const SPLIT = 'Split it into several specs, one for each feature.';

const namesOf = (files: { path: string }[]): string => listSome(files.map(({ path }) => path));

export function refuseUnreadable(files: SpecFile[]): void {
  // No character takes less than a byte, so a text that is too long need not be encoded.
  const bytesOf = (text: string) =>
    text.length > MAX_SPEC_BYTES ? text.length : new TextEncoder().encode(text).length;
  if (files.reduce((sum, { text }) => sum + bytesOf(text), 0) > MAX_SPEC_BYTES)
    throw new SuretyError('SPEC_TOO_LARGE', `${namesOf(files)} is over the limit of 5 MB for a spec.`, { next: SPLIT });

  const binary = files.find(({ text }) => isBinary(text));
  if (binary) {
    throw new SuretyError('SPEC_NOT_TEXT', `${binary.path} is not UTF-8 text: it is UTF-16, or a binary file.`, {
      next: 'Save it as Markdown in UTF-8.',
    });
  }
  if (!files.some(({ text }) => /\S/.test(text))) {
    throw new SuretyError('SPEC_EMPTY', `${namesOf(files) || 'The spec'} is empty.`, {
      next: 'Write the requirements as a list under a "## Requirements" heading.',
    });
  }
}

export function refuseTooMany(obligations: number, files: { path: string }[]): void {
  if (obligations <= MAX_OBLIGATIONS) return;
  const message = `${namesOf(files)} has at least ${obligations} obligations, over the limit of 10,000 for a spec.`;
  throw new SuretyError('SPEC_TOO_LARGE', message, { next: SPLIT });
}

/** Real specs have the odd damaged character, so it takes more than one. */
function isBinary(text: string): boolean {
  const start = text.slice(0, 4096);
  const damaged = start.match(/[\0\ufffd]/g)?.length ?? 0;
  return /^(\ufffd\ufffd|%PDF-)/.test(start) || damaged > start.length / (start.includes('\0') ? 50 : 5);
}
