import { type Block, insertion } from './declaration.ts';
import { literalAt, type Scan } from './scan.ts';

const JAVA_TEST = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)$/;
const JAVA_SKIPS = /^(Disabled|Enabled|Ignore)/;
const JAVA_PART = /@(?:\w+\.)*(\w+)\s*|(?<![.\w])class\s+([\p{L}\p{N}_$]+)|([\p{L}\p{N}_$]+)\s*(?=\()|[;{]/gu;

export function javaBlocks(source: Scan): Block[] {
  const { code, shape, after } = source;
  const blocks: Block[] = [];
  const parts = new RegExp(JAVA_PART);
  let annotations: { name: string; start: number; open: number; end: number }[] = [];

  for (let part = parts.exec(shape); part; part = parts.exec(shape)) {
    const { 1: annotation, 2: className, 3: method, index: start } = part;
    const open = parts.lastIndex;
    if (annotation) {
      if (shape[open] === '(') parts.lastIndex = after(open);
      annotations.push({ name: annotation, start, open, end: parts.lastIndex });
      continue;
    }
    const marker = annotations.find(({ name }) => JAVA_TEST.test(name));
    const name = className ?? (marker && method);
    if (name) {
      const end = after(shape.indexOf('{', method ? after(open) : open));
      const title = annotations.find((each) => each.name === 'DisplayName');
      const sources = annotations.filter((each) => each.name.endsWith('Source'));
      blocks.push({
        name,
        start,
        end,
        titles: title && [literalAt(source, title.open + 1) ?? ''],
        skipped:
          annotations.some((each) => JAVA_SKIPS.test(each.name)) ||
          (!!method && /\bassume\w+\(/.test(shape.slice(open, end))),
        body: method && sources.map((each) => code.slice(each.start, each.end)).join('') + code.slice(open, end),
        silencer: marker && { start: marker.start, end: marker.end, text: ' ' },
      });
    }
    annotations = [];
  }
  return blocks;
}

/** Subtests are named at run time, so only the reports show them. */
export function goBlocks({ code, shape, after }: Scan): Block[] {
  return [...shape.matchAll(/^(func\s+(?:\([^)]*\)\s*)?)((?:Test|Example|Fuzz)[\p{L}\p{N}_]*)\(/gmu)].flatMap(
    ({ 0: header, 1: keyword = '', 2: name = '', index: start }) => {
      if (name === 'TestMain') return [];
      const open = shape.indexOf('{', start + header.length);
      const end = after(open);
      const skipped = /\.Skip(f|Now)?\(/.test(shape.slice(open, end));
      return {
        name,
        start,
        end,
        skipped,
        body: code.slice(open, end),
        silencer: insertion(start + keyword.length, '_'),
      };
    },
  );
}

export function rustBlocks({ code, shape, after }: Scan): Block[] {
  const items = /((?:#\[[^\]]*\]\s*)*)(?:pub\s+)?(?:async\s+)?\b(mod|fn)\s+(\w+)[^{;]*\{/g;
  return [...shape.matchAll(items)].flatMap(
    ({ 0: header, 1: attributes = '', 2: keyword, 3: name = '', index: start }) => {
      if (keyword === 'fn' && !/#\[(\w+::)?(rs)?test\b/.test(attributes)) return [];
      const open = start + header.length - 1;
      const end = after(open);
      const body = keyword === 'fn' ? code.slice(open, end) : undefined;
      return {
        name,
        start,
        end,
        skipped: attributes.includes('#[ignore'),
        body,
        silencer: insertion(start, '#[cfg(any())] '),
      };
    },
  );
}
