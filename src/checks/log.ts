import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { redact } from '../core/redact.ts';

export interface Log {
  write(chunk: Buffer | string): void;
  /** Writes what is held back, and returns the redacted end of the output. */
  close(): string;
}

const HEAD_BYTES = 2 * 1024 * 1024;
const END_BYTES = 256 * 1024;
const TAIL_CHARACTERS = 8000;
const NEWLINE = 10;
const OPEN_PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*$/;

/**
 * Appends redacted output to `file`: the start as it comes, and the end on closing.
 * What lies between is dropped unread, so neither memory nor the disk grows with the output.
 */
export function openLog(file: string | undefined, secrets: readonly string[]): Log {
  const held = Buffer.allocUnsafe(2 * END_BYTES);
  let length = 0;
  let written = 0;
  let dropped = 0;
  let tail = '';
  if (file) mkdirSync(dirname(file), { recursive: true });

  function emit(text: string) {
    const clean = redact(stripVTControlCharacters(text), secrets);
    tail = (tail + clean).slice(-TAIL_CHARACTERS);
    try {
      if (file) appendFileSync(file, clean);
    } catch {
      // This runs in a stream's handler, where a full disk would end the process. The tail still tells the story.
    }
  }

  function discard(bytes: number) {
    held.copyWithin(0, bytes, length);
    length -= bytes;
  }

  /** Only whole lines and whole keys, since half of a secret would not be recognised. */
  function emitLines() {
    const end = held.subarray(0, length).lastIndexOf(NEWLINE) + 1;
    const text = held.toString('utf8', 0, end);
    if (end === 0 || OPEN_PRIVATE_KEY.test(text.slice(-TAIL_CHARACTERS))) return;
    emit(text);
    written += end;
    discard(end);
  }

  return {
    write(chunk) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      for (let offset = 0; offset < bytes.length; ) {
        if (length === held.length) {
          discard(END_BYTES);
          dropped += END_BYTES;
        }
        const copied = bytes.copy(held, length, offset);
        length += copied;
        offset += copied;
        if (written < HEAD_BYTES && dropped === 0) emitLines();
      }
    },
    close() {
      const rest = held.toString('utf8', 0, length);
      length = 0;
      // The cut may have gone through a secret.
      emit(dropped ? `[${dropped} bytes of output left out]\n${rest.replace(/^\S{0,4096}/, '')}` : rest);
      dropped = 0;
      return tail;
    },
  };
}
