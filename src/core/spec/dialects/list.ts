import { type Candidate, fromBlock, type Rule } from '../candidate.ts';
import type { Block } from '../markdown/blocks.ts';
import type { Section } from '../markdown/outline.ts';
import { leadingId } from '../source-id.ts';

const opening = (words: string): RegExp => new RegExp(`^[*_]*(?:${words})(?![a-z])`, 'i');
const GIVEN = opening('given|dad[oa]s?|étant donné|angenommen|дано|假设|给定');
const WHEN = opening('when|cuando|quando|quand|wenn|когда|当');
const THEN = opening('then|entonces|então|alors|dann|тогда|那么|则');
const AND = opening('and|but|y|e|et|und|и|并且|且');
const CONDITION = opening('if|while|where');
const OUTCOME = /\b(then|shall|must|entonces|então|alors|dann)\b|тогда|那么|则/i;

export const opensScenario = (text: string): boolean => GIVEN.test(text);
export const isScenarioStep = (text: string): boolean => [GIVEN, WHEN, THEN].some((step) => step.test(text));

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
  if (![GIVEN, WHEN, CONDITION].some((step) => step.test(first)) || steps.length > 50) return false;
  const isNextStep = AND.test(text) || THEN.test(text);
  // A numbered line is a criterion that others refer to, unless the one before it is only half a sentence.
  if (steps.some((step) => OUTCOME.test(step))) return block.number === undefined && isNextStep;
  if (WHEN.test(text)) return GIVEN.test(first) && !steps.some((step) => WHEN.test(step) || /\bwhen\b/i.test(step));
  return isNextStep || (/^the [\w -]{1,40} shall\b/i.test(text) && !first.includes(', '));
}

/** `2.3` names a criterion. `#3` is only its place in one list, and the next list has a `#3` too. */
function withOwnId(candidate: Candidate, block: Block): Candidate {
  const sourceId = block.number?.includes('.') ? block.number : null;
  return { ...candidate, sourceId, title: candidate.title.replace(/^#\d+ /, '') };
}

/** Moves an id at the start of the title into `sourceId`. */
export function withLeadingId(candidate: Candidate): Candidate {
  const id = leadingId(candidate.title);
  return id ? { ...candidate, sourceId: id.id, title: id.rest } : candidate;
}
