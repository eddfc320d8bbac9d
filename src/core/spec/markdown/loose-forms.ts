import { hasWords, startsWithLetter } from '../letters.ts';
import { leadingId } from '../source-id.ts';
import { isNormative, roleOf } from '../vocabulary.ts';

/** It may follow an emoji or two. */
const BOLD_LINE = /^([^*_`~|#>-]{0,7})(\*\*|__)(?:(?!\2).)+\2 ?(?:[*_]?[(（][^)）]*[)）][*_]?)? ?[:：]?$/;
const FIELD = /^(\*\*|__)[^*_]{1,60}(?:[:：]\1|\1 ?[:：])/;
const GLYPH = /^(?:[✅✔✓☑☐☒□■❌⬜🔲•◦▪●○‣・·–]\ufe0f? ?|\[[ xX]\] )/u;
const NUMBER = /^(?:[(（]?(\d{1,3})(?:\\?[.)] |[、．）]|\.(?=\p{L}))|[(]?[a-z][.)] |[①-⑳]) ?/u;
const EARS_OPENING = /^(WHEN|IF|WHILE|WHERE|GIVEN|THE) /;
const DOTTED_NUMBER = /^(?:\*\*)?((\d{1,3})(?:\.\d{1,3})+[a-z]?)[.:：)]?(?:\*\*[.:：]?)? /;

/** A line that serves as a heading without being one: `**Success criteria**:` or `Out of scope:`. */
export function isLabel(line: string): boolean {
  if (line.length > 120) return false;
  if (leadingId(line) && /[.。]\*\*$/.test(line) && isNormative(line)) return false;
  const beforeBold = BOLD_LINE.exec(line)?.[1];
  if (beforeBold !== undefined && !hasWords(beforeBold)) return !GLYPH.test(line) || roleOf(line) !== null;
  if (/^.{1,51}[:：][*_]?$/.test(line) && (/^[*_]/.test(line) || startsWithLetter(line))) return roleOf(line) !== null;
  // Text pasted from a word processor has titles with no mark at all.
  const [, title = ''] = /^(?:\d+\\\. )?([^.:：]{4,31})$/.exec(line) ?? [];
  return startsWithLetter(title) && /^(acceptance|success)$/.test(roleOf(line, { exactly: true }) ?? '');
}

/** `**Owner**: Ann` */
export const isField = (line: string): boolean => FIELD.test(line);

/** Whether a line inside the paragraph that opened with `firstLine` begins something new, or is only wrapped. */
export function startsLooseItem(line: string, firstLine: string): boolean {
  if (GLYPH.test(line)) return !line.startsWith('–') || firstLine.startsWith('–');
  if (leadingId(line)?.isDefinition) return /^[^:：]{0,60}[:：]/.test(line) || leadingId(firstLine) !== null;
  if (isField(line)) return isField(firstLine) || roleOf(FIELD.exec(line)?.[0] ?? '') !== null;
  if (EARS_OPENING.test(line)) return EARS_OPENING.test(firstLine) && /\b(THEN|SHALL)\b/.test(line);
  const group = DOTTED_NUMBER.exec(line)?.[2];
  if (group) return group === DOTTED_NUMBER.exec(firstLine)?.[2];
  return NUMBER.test(line) && NUMBER.test(firstLine);
}

/** An item written without a Markdown list marker: `✅ …`, `1.1 …`, `（1）…` or `**FR-001**: …`. */
export function looseItem(source: string): { source: string; number?: string } | null {
  if (leadingId(source)?.isDefinition) return { source };
  const marker = DOTTED_NUMBER.exec(source) ?? NUMBER.exec(source) ?? GLYPH.exec(source);
  return marker && { source: source.slice(marker[0].length), number: marker[1] };
}

export function dottedNumber(source: string): { source: string; number?: string } | null {
  return DOTTED_NUMBER.test(source) ? looseItem(source) : null;
}

/** Ticking a box, or marking an item done, does not change what it asks for. */
export function withoutTick(source: string): string {
  return source.replace(
    /^(?:\\?\[(?:[ xX~✅✔✓-]\ufe0f?)?\\?\](?: |$)|[✅✔✓☑☐☒□❌⬜🔲⏳🔄🚧]\ufe0f? ?)+| ?[✅✔✓]\ufe0f?$/gu,
    '',
  );
}
