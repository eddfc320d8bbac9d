const NEWLINE = 0x0a;

/**
 * Cuts a stream into lines at "\n" alone: `readline` also cuts at separators that JSON allows inside a string.
 * What a line holds beyond `longest` bytes is dropped, which bounds memory.
 */
export function splitLines(longest: number, onLine: (line: string) => void) {
  let line = Buffer.alloc(0);
  let length = 0;

  function keep(part: Buffer): void {
    const needed = Math.min(longest, length + part.length);
    if (needed > line.length) line = Buffer.concat([line], Math.min(longest, 2 * needed));
    length += part.copy(line, length);
  }

  function flush(): void {
    if (length > 0) onLine(line.toString('utf8', 0, length));
    length = 0;
  }

  function push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      keep(chunk.subarray(start, end));
      flush();
      start = end + 1;
    }
    keep(chunk.subarray(start));
  }

  return { push, flush };
}
