const nowhere = new MessageChannel().port1;
nowhere.close();

/**
 * Frees a chunk's memory now, by handing it to a closed port. Node allocates one for each read from a pipe, and would
 * let some 30 MB of them pile up before it collected any.
 */
export function release(chunk: Buffer): void {
  const ownsItsMemory = chunk.length === chunk.buffer.byteLength;
  if (ownsItsMemory) nowhere.postMessage(null, [chunk.buffer]);
}
