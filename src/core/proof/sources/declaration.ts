/** Offsets in a file's text. */
export interface Span {
  start: number;
  end: number;
}

/** A test as its source file declares it. One declaration may run as many tests. */
export interface Declaration {
  file: string;
  name: string;
  /** Its name is put together at run time, and `name` is the expression or template. */
  computed: boolean;
  suites: string[];
  /** Names for people that the source adds, such as Java's `@DisplayName`. */
  titles: string[];
  /** It is marked to be skipped or to fail, if only under some condition. */
  skipped: boolean;
  /** Its parameters and statements, without comments and with spaces folded. */
  body: string;
  span: Span;
  /** The edit that keeps it from running. */
  silencer: Span & { text: string };
}

/** A test or a suite, as a language's reader finds it. */
export interface Block extends Span, Partial<Pick<Declaration, 'computed' | 'titles' | 'silencer'>> {
  name: string;
  skipped: boolean;
  /** Only a test has one. */
  body?: string;
}

/** Puts each test inside the suites that enclose it. Blocks come in the order in which they start. */
export function nest(file: string, blocks: Block[]): Declaration[] {
  const enclosing: Block[] = [];
  return blocks.flatMap((block) => {
    while ((enclosing.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= block.start) enclosing.pop();
    const suites = enclosing.map(({ name }) => name);
    enclosing.push(block);
    if (block.body === undefined) return [];
    return {
      file,
      name: block.name,
      computed: block.computed ?? false,
      suites,
      titles: enclosing.flatMap(({ titles = [] }) => titles),
      skipped: enclosing.some(({ skipped }) => skipped),
      body: block.body.replace(/\s+/g, ' ').trim(),
      span: { start: block.start, end: block.end },
      silencer: block.silencer ?? { start: 0, end: 0, text: '' },
    };
  });
}

export const insertion = (at: number, text: string): Declaration['silencer'] => ({ start: at, end: at, text });

/** The source with these tests kept from running. It still compiles. */
export function silence(text: string, declarations: Declaration[]): string {
  const edits = declarations.map(({ silencer }) => silencer).sort((a, b) => a.start - b.start);
  const parts = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join('') + text.slice(edits.at(-1)?.end ?? 0);
}
