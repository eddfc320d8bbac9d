import { hasWords } from './letters.ts';
import type { Category, Confidence, Scenario } from './manifest.ts';
import { type Block, withDescendants } from './markdown/blocks.ts';
import { type Section, trailOf, withSubsections } from './markdown/outline.ts';
import { plainText } from './markdown/plain-text.ts';
import { headingWords, leadingId } from './source-id.ts';

export interface Rule {
  name: string;
  category: Category;
  confidence: Confidence;
}

/** A requirement as a dialect found it, before it has an id. */
export interface Candidate {
  rule: Rule;
  title: string;
  sourceId: string | null;
  line: number;
  section: Section;
  /** The section's words that enter the id. */
  scope: string[];
  /** One entry for each paragraph or sub-item. */
  notes: string[];
  scenarios?: Scenario[];
  kind?: 'remove';
  /** The requirement is the whole of `section`, and its heading is its name. */
  isSection?: boolean;
  /** The text that it accounts for. */
  blocks: Block[];
}

/** Finds one form of requirement in the sections and blocks that the dialects before it left. */
export type Dialect = (sections: Section[], earlier: Candidate[]) => Candidate[];

export function fromBlock(block: Block, section: Section, rule: Rule): Candidate {
  return {
    rule,
    title: plainText(block.source),
    sourceId: null,
    line: block.line,
    section,
    scope: scopeOf(section),
    notes: notesOf(block.children),
    blocks: withDescendants([block]),
  };
}

export function fromSection(section: Section, rule: Rule, parts = withSubsections(section)): Candidate {
  const notes = parts.flatMap((part) => {
    const [first = '', ...rest] = notesOf(part.blocks);
    // A label and its text are one note, whether or not they were written on one line.
    if (part !== section && part.blocks[0]?.type === 'paragraph') return [`${part.title}: ${first}`, ...rest];
    return [part === section ? '' : `${part.title}:`, first, ...rest].filter(Boolean);
  });
  return {
    rule,
    title: headingWords(section.title),
    sourceId: leadingId(section.title)?.id ?? null,
    line: section.line,
    section,
    scope: section.parent ? scopeOf(section.parent) : [],
    notes,
    isSection: true,
    blocks: withDescendants(withSubsections(section).flatMap((part) => part.blocks)),
  };
}

/** A requirement headed only by its number is stated in its first paragraph. */
export function titledByBody(candidate: Candidate): Candidate {
  const [first = '', ...notes] = candidate.notes;
  return candidate.title ? candidate : { ...candidate, title: first.replace(/^- /, ''), notes };
}

export function notesOf(blocks: readonly Block[], indent = ''): string[] {
  return blocks.flatMap((block) => {
    if (block.type === 'comment' || block.type === 'rule') return [];
    const text = block.type === 'code' ? block.source.trimEnd() : plainText(block.source);
    const own = text ? [`${indent}${block.type === 'item' ? '- ' : ''}${text}`] : [];
    return [...own, ...notesOf(block.children, block.type === 'item' ? `${indent}  ` : indent)];
  });
}

const scopes = new WeakMap<Section, string[]>();

/** Top-level headings are left out, so that retitling the document changes no id. */
function scopeOf(section: Section): string[] {
  const scope =
    scopes.get(section) ??
    trailOf(section)
      .filter(({ level }) => level > 1)
      .map(({ title }) => headingWords(title).replace(/ ?[(（][^()（）]*[)）]$/, ''));
  scopes.set(section, scope);
  return scope;
}

const NOTHING =
  /^[(（]?(none|n\/a|なし|无|無)([.。)）]*$|[.:]? [-–—(]| (for (this|now)|needed|required|yet|so far)\b)/i;
const WITHDRAWN =
  /^[([]?(?:removed|withdrawn|deleted|dropped|reserved|superseded(?: by .*)?|merged into \S+)(?: ?[)\]]|[.:]?$| [-–—] )(.*)/i;
const STRUCK_START = /^[*_]*(?:[\w.-]{2,20}[*_:： ]{1,6})?(~~|<del>|<s>)/;

export const saysNothing = (text: string): boolean => NOTHING.test(text);

/** "Deleted - hidden from lists" is taken to withdraw a requirement, but may state one. */
export const isDoubtfullyWithdrawn = (candidate: Candidate): boolean =>
  hasWords(WITHDRAWN.exec(candidate.title)?.[1] ?? '') && !isStated(candidate);

/** Not struck out, withdrawn or empty. Replacing the first few words of a requirement does not withdraw it. */
export function isStated({ title, blocks, line, isSection, scenarios }: Candidate): boolean {
  if (scenarios?.length) return true;
  if (!hasWords(title) || saysNothing(title) || WITHDRAWN.test(title)) return false;
  const source = isSection ? '' : (blocks.find((block) => block.line === line)?.source ?? '');
  if (!STRUCK_START.test(source)) return true;
  const struck = /(?:~~|<del>|<s>)(.*?)(?:~~|<\/)/s.exec(source)?.[1] ?? '';
  return !leadingId(struck) && !/^[([:–—→-]|^(deferred|removed|moved|superseded|dropped|not|no longer)\b/i.test(title);
}
