import { memoize } from '../memoize.ts';
import { firstWordAt, isAscii, isLetters } from './letters.ts';
import { type NumberedKind, numberedKindOf } from './vocabulary.ts';

export interface LeadingId {
  id: string;
  prefix: string;
  /** The text after the id and its separator. */
  rest: string;
  /** Set off by a colon, a dash or bold type, where a mention runs on as a sentence. */
  isDefinition: boolean;
  /** No markup that opens before the id runs on into `rest`. */
  isClosed: boolean;
}

const REQUIREMENT_PREFIX = /^(N?FR|N?FREQ|REQ|SC|AC|BR|TR|RN?F|RQ|CA|DOD)$/;
const HYPHENATED = /([a-zA-Z\u00aa-\uffff]{1,10})(?:[-_][a-zA-Z][a-zA-Z\d]{0,15}){0,3}[-_‑][a-zA-Z]{0,4}/.source;
const BARE = /([a-zA-Z]{1,5})[ .]?#?/.source;
const NUMBER = /\d{1,8}(?:[.-]\d{1,4})*(?:[.-]?[a-zA-Z]\d?|-[a-zA-Z]{2,12})?(?![a-zA-Z\d])/.source;
const ID = new RegExp(`^([*_\`[(【]*)((?:${HYPHENATED}|${BARE})${NUMBER})([*_\`\\])】]*)`);
const SEPARATOR = /^ ?(?:([([（][^)\]）]{1,80}[)\]）])[*_]* ?)?(?:[:：]|[.)|](?= |\*|$)|[-–—·]+(?= )|—)/;
const RANGE_OR_LIST = /^(?:['’]s\b| ?(?:[,/&+~]|\.\.|…|[-–—]|and|to|through|or) ?[*`]*(?:[^\d\s-]{1,5}-)?\d)/;
const STANDARD =
  /^(UTF|SHA|ISO|RFC|AES|RSA|CVE|CWE|HTTP|TLS|GPT|BASE|IEEE|X|ES|PEP|TOP|DAY|WEEK|PHASE|STEP|TIER|LEVEL)$/;
const OTHER_KIND =
  /^(US|HU|UC|T|TASK|O?Q|A|AS|ASM|D|DD|DEC|ADR|E|EC|EDGE|CHK|TC|NG|OOS|OS|RISK|DEP|GH|PR|ISSUE|BUG|ALT)$/;

export const isRequirementPrefix = (prefix: string): boolean => REQUIREMENT_PREFIX.test(prefix);

/** Stories, tasks, questions, decisions, risks and the like are numbered too. */
export const isOtherPrefix = (prefix: string): boolean => OTHER_KIND.test(prefix);

/** The id that opens a text, plain or Markdown: `FR-002a`, `**UI-1 Title.**`, `[AC3]`. */
export function leadingId(line: string): LeadingId | null {
  if (!/\d/.test(line.slice(0, 80))) return null;
  const text = isAscii(line.slice(0, 1)) ? line : line.replace(/^\p{Extended_Pictographic}\ufe0f? ?/u, '');
  const match = ID.exec(text);
  if (!match) return null;
  const [whole, opening = '', written = '', hyphenated, bare, closing] = match;
  const prefix = (hyphenated ?? bare ?? '').toUpperCase();
  const isPrefix = bare ? isRequirementPrefix(prefix) || /^(US|R)$/.test(prefix) : isLetters(prefix);
  if (!isPrefix || STANDARD.test(prefix)) return null;
  const after = text.slice(whole.length);
  const separator = SEPARATOR.exec(after);
  const isFamiliar = isRequirementPrefix(prefix);
  // "retry-3" or "`node-20`" is a word, unless it is set off as ids are.
  if (!isFamiliar && !(separator && /\d\d/.test(written)) && !written.startsWith(prefix)) return null;
  const runsOn = written.startsWith(prefix) && /^ [a-z]/.test(after);
  const isSetOff = separator !== null || (/[*_[【]/.test(opening) && !runsOn);
  const isReference = RANGE_OR_LIST.test(after.toLowerCase()) && !/^ [-–—] \d/.test(after);
  return {
    id: prefix + written.slice(prefix.length).replace(/[‑ ]/g, '-'),
    prefix,
    rest: `${separator?.[1] ?? ''} ${after.slice(separator?.[0].length).trim().replace(/^, /, '')}`.trim(),
    isClosed: opening === closing,
    isDefinition: !isReference && (isSetOff || (after === '' && isFamiliar)),
  };
}

export interface NumberedTitle {
  /** What the word before the number calls it; `bare` when there is no word. */
  kind: NumberedKind | 'bare' | 'unknown';
  word: string;
  number: string;
  rest: string;
}

const NUMBERED_TITLE =
  /^([^\d #-]+(?:[ -][^\d #-]+){0,2}?)?? ?#?(\d{1,4}(?:[.-]\d{1,3})*[a-zA-Z]?|(?<= )[a-zA-Z](?=:|$))(?![a-zA-Z\d])(?: ?[.:)、–—-]+ ?| |$|(?=[^ -~]))(.*)$/;

/** Chinese and Korean put a step's number before its noun: `第一阶段`, `2단계`. */
const ORDINAL_STEP = /^第? ?([\d一二三四五六七八九十]{1,3}) ?(阶段|階段|段階|步|단계)(?:[:、.] ?| |$)(.*)$/;

/** `Requirement 2: Search`, `要件1`, `Phase 3 - Tests`, `1a. Parser` */
export const numberedTitle = memoize((title): NumberedTitle | null => {
  const halfWidth = title.replace(/[０-９：．]/g, (character) => character.normalize('NFKC'));
  const [, ordinal, noun = '', name = ''] = ORDINAL_STEP.exec(halfWidth) ?? [];
  if (ordinal) return { kind: 'step', word: noun, number: ordinal, rest: name };
  const start = firstWordAt(halfWidth);
  if (start < 0 || halfWidth.slice(0, start).includes('`')) return null;
  const [, word = '', number, rest = ''] = NUMBERED_TITLE.exec(halfWidth.slice(start)) ?? [];
  if (!number || (word && !isLetters(word.replace(/[ -]/g, '')))) return null;
  return { kind: word ? (numberedKindOf(word) ?? 'unknown') : 'bare', word: word.toLowerCase(), number, rest };
});

const PROGRESS_MARK =
  /[\p{Extended_Pictographic}✓]\ufe0f? ?(?:[([]?(?:completed?|done|in progress|not started)[)\]]?$)?/giu;

/** A heading without the numbering and progress marks that change while its meaning does not. */
export const headingWords = memoize((title): string => {
  const id = leadingId(title);
  const numbered = numberedTitle(title);
  const words = id?.rest ?? (numbered && numbered.kind !== 'unknown' ? numbered.rest : title);
  return (isAscii(words) ? words : words.replace(PROGRESS_MARK, '')).trim();
});
