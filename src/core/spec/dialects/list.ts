import { type Candidate, fromBlock, type Rule } from '../candidate.ts';
import type { Block } from '../markdown/blocks.ts';
import type { Section } from '../markdown/outline.ts';
import { continuesScenario } from '../scenario-steps.ts';
import { leadingId } from '../source-id.ts';

/** One candidate for each block, except that GIVEN, WHEN and THEN on lines of their own make one together. */
export function readList(blocks: Block[], section: Section, rule: Rule): Candidate[] {
  const candidates: Candidate[] = [];
  let steps: string[] = [];
  for (const block of blocks) {
    const candidate = fromBlock(block, section, rule);
    const open = candidates.at(-1);
    if (open && continuesScenario(steps, candidate.title, block.number !== undefined)) {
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
