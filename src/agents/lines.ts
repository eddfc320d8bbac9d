const NEWLINE = 0x0a;

/**
 * Cuts a stream into lines at "\n" alone: `readline` also cuts at separators that JSON allows inside a string.
 * What a line holds beyond `longest` bytes is dropped, which bounds memory.
 */
export function splitLines(longest: number, onLine: (line: string) => void) {
  let parts: Buffer[] = [];
  let length = 0;

  function keep(part: Buffer): void {
    if (length < longest) parts.push(part.subarray(0, longest - length));
    length += part.length;
  }

  function flush(): void {
    if (length > 0) onLine(Buffer.concat(parts).toString());
    parts = [];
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
