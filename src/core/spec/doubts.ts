import { groupBy } from '../collections.ts';
import type { Finding } from '../finding.ts';
import { abridge, listSome } from '../words.ts';
import { labelOf, type Obligation } from './manifest.ts';

export const CLARIFICATION = /\[NEEDS CLARIFICATION[^\]]{0,200}\]?/i;
/** Template text in brackets, or TBD where words should be. "Lists TODO items" is neither. */
const PLACEHOLDER =
  /(?:^|(?<=\b(?:must|shall|able to|when|if|then) ))\[[^\]]{3,200}\](?=\.?$| then\b)|\[[^\]]{0,100}\be\.g\.[^\]]{0,200}\]|\[(?:TBD|TODO|placeholder)\b|\bTB[DC]\b|^TODO(?::|$)|\?{3}/i;

export const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, 'code');

export const HOW_TO_ENFORCE =
  'Run `surety manifest --accept` on the spec to accept them, or paste an Obligation Inventory into it and edit that.';

/** Findings on the obligations themselves. One that names an obligation keeps it from automatic promotion. */
export function doubtsAbout(obligations: Obligation[], path: string): Finding[] {
  if (obligations.length === 0) return [noObligations(path)];
  const findings = [...obligations.flatMap(unfinished), ...repeatedIds(obligations)];
  if (obligations.some(({ generation_confidence }) => generation_confidence !== 'low')) return findings;
  const message = `Surety cannot enforce yet: ${path} is prose, so its obligations are only guesses.`;
  return [{ code: 'SPEC_PROSE_ONLY', severity: 'note', message, path, next_step: HOW_TO_ENFORCE }, ...findings];
}

function noObligations(path: string): Finding {
  return {
    code: 'NO_OBLIGATIONS',
    severity: 'blocking',
    message: `Surety cannot enforce yet: it found no requirements in ${path}.`,
    path,
    next_step: 'List them under a "## Requirements" heading, or in an "## Obligation Inventory" table.',
    requires_human: true,
  };
}

function unfinished(obligation: Obligation): Finding[] {
  const { title, notes = '', scenarios = [] } = obligation;

  const question = CLARIFICATION.exec(withoutCode([title, notes, ...scenarios.map(({ text }) => text)].join('\n')));
  if (question)
    return [
      about(
        obligation,
        'SPEC_NEEDS_CLARIFICATION',
        `has an open question: ${abridge(question[0], 120)}`,
        'Answer it in the spec.',
      ),
    ];
  const placeholder = PLACEHOLDER.exec(withoutCode(title));
  if (!placeholder) return [];
  return [
    about(
      obligation,
      'SPEC_PLACEHOLDER',
      `still has a placeholder: ${abridge(placeholder[0], 80)}`,
      'Fill it in, or delete it.',
    ),
  ];
}

function repeatedIds(obligations: Obligation[]): Finding[] {
  return [...groupBy(obligations, labelOf).values()]
    .filter((group) => group.length > 1)
    .flatMap((group) => {
      const lines = listSome(group.map(({ generated_from }) => String(generated_from.line)));
      const problem = `is a repeated id, at lines ${lines}, so a test that cites it could mean any of them.`;
      return group.map((obligation) => about(obligation, 'SPEC_DUPLICATE_ID', problem, 'Give each its own id.'));
    });
}

function about(obligation: Obligation, code: string, problem: string, next_step: string): Finding {
  const {
    obligation_id,
    generated_from: { path, line },
  } = obligation;
  const message = `${labelOf(obligation)} ${problem}`;
  return { code, severity: 'reservation', message, obligation_id, path, line, next_step, requires_human: true };
}
