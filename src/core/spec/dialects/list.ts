import { type Candidate, fromBlock, type Rule } from '../candidate.ts';
import type { Block } from '../markdown/blocks.ts';
import type { Section } from '../markdown/outline.ts';
import { leadingId } from '../source-id.ts';

const OPENS = /^(given|when|if|while|where)\b/i;
const OUTCOME = /\b(then|shall|must)\b/i;

export const isScenarioStep = (text: string): boolean => /^[*_]*(given|when|then)\b/i.test(text);

/** One candidate for each block, except that GIVEN, WHEN and THEN on lines of their own make one together. */
export function readList(blocks: Block[], section: Section, rule: Rule): Candidate[] {
  const candidates: Candidate[] = [];
  let steps: string[] = [];
  for (const block of blocks) {
    const candidate = fromBlock(block, section, rule);
    const open = candidates.at(-1);
    if (open && continues(steps, candidate.title, block)) {
      steps.push(candidate.title);
      open.title += ` ${candidate.title}`;
      for (const note of candidate.notes) open.notes.push(note);
      for (const covered of candidate.blocks) open.blocks.push(covered);
    } else {
      steps = [candidate.title];
      candidates.push(withOwnId(candidate, block));
    }
  }
  return candidates;
}

function continues(steps: string[], text: string, block: Block): boolean {
  const [first = ''] = steps;
  if (!OPENS.test(first) || steps.length > 50) return false;
  // A numbered line is a criterion that others refer to, unless the one before it is only half a sentence.
  if (steps.some((step) => OUTCOME.test(step))) return block.number === undefined && /^(and|but|then)\b/i.test(text);
  if (/^when\b/i.test(text)) return /^given\b/i.test(first) && !steps.some((step) => /\bwhen\b/i.test(step));
  return /^(and|but|then)\b/i.test(text) || (/^the [\w -]{1,40} shall\b/i.test(text) && !first.includes(', '));
}

function withOwnId(candidate: Candidate, block: Block): Candidate {
  if (block.number?.includes('.')) return { ...candidate, sourceId: block.number };
  const [marker, number] = /^(#\d+) /.exec(candidate.title) ?? [];
  if (marker && number) return { ...candidate, sourceId: number, title: candidate.title.slice(marker.length) };
  return candidate;
}

/** Moves an id at the start of the title into `sourceId`. */
export function withLeadingId(candidate: Candidate): Candidate {
  const id = leadingId(candidate.title);
  return id ? { ...candidate, sourceId: id.id, title: id.rest } : candidate;
}
