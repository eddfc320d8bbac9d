import { type Block, insertion } from './declaration.ts';
import type { Scan } from './scan.ts';

const DEFINITION = /^(\s*)(class|(?:async\s+)?def)\s+([\p{L}\p{N}_]+)/u;
const SKIPS = /@[\w.]*(skip|xfail|expectedFailure)|\b(pytest\.(skip|xfail|importorskip)|self\.skipTest)\(/;
const SKIPS_MODULE = /^(pytestmark\b.*\.(skip|xfail)|(\w+ = )?pytest\.(skip|importorskip)\()/m;

/** Test functions and their classes, as pytest and unittest find them. */
export function pythonBlocks(source: Scan): Block[] {
  const { code, shape } = source;
  const skipsAll = SKIPS_MODULE.test(shape);
  const blocks: Block[] = [];
  const open: { indent: number; close(end: number): void }[] = [];
  let decorated: number | null = null;

  for (const { start, line } of logicalLines(source)) {
    const indent = line.search(/\S/);
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop()?.close(start);
    const [header = '', , keyword, name = ''] = DEFINITION.exec(line) ?? [];
    const decorators = code.slice(decorated ?? start, start);
    decorated = line[indent] === '@' ? (decorated ?? start) : null;
    const isClass = keyword === 'class';
    if (!isClass && (!name.startsWith('test') || decorators.includes('fixture'))) continue;

    const nameEnd = start + header.length;
    const block: Block = { name, start, end: code.length, skipped: skipsAll || SKIPS.test(decorators) };
    blocks.push(block);
    const close = (end: number) => {
      block.end = end;
      if (isClass) return;
      block.body = decorators + code.slice(nameEnd, end);
      block.skipped ||= SKIPS.test(shape.slice(nameEnd, end));
      block.silencer = insertion(nameEnd - name.length, '_');
    };
    open.push({ indent, close });
  }
  for (const { close } of open) close(code.length);
  return blocks;
}

/** Lines that are not blank, each with whatever its brackets enclose. */
function* logicalLines({ shape, after }: Scan): Generator<{ start: number; line: string }> {
  const stop = /[([{\n]|$/g;
  for (let start = 0; start < shape.length; ) {
    stop.lastIndex = start;
    let found = stop.exec(shape);
    while (found?.[0] && found[0] !== '\n') {
      stop.lastIndex = after(found.index);
      found = stop.exec(shape);
    }
    const end = found?.index ?? shape.length;
    const line = shape.slice(start, end);
    if (line.trim()) yield { start, line };
    start = end + 1;
  }
}
