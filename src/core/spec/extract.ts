import type { Finding } from '../finding.ts';
import { type Candidate, isStated } from './candidate.ts';
import { criteria } from './dialects/criteria.ts';
import { design } from './dialects/design.ts';
import { readInventory } from './dialects/inventory.ts';
import { kiro } from './dialects/kiro.ts';
import { openSpec } from './dialects/openspec.ts';
import { prose } from './dialects/prose.ts';
import { specKit } from './dialects/spec-kit.ts';
import { idAllocator } from './ids.ts';
import { hiddenText, leftOut, missingFromInventory } from './left-out.ts';
import { MAX_OBLIGATIONS, refuseTooMany, type SpecFile } from './limits.ts';
import { listedObligations } from './listed-obligation.ts';
import { INVENTORY_RULE, type Obligation } from './manifest.ts';
import { isHeading, readOutline, type Section, trailOf, withSubsections } from './markdown/outline.ts';

/** The most specific first: each reads what those before it left. */
const DIALECTS = [openSpec, kiro, specKit, criteria, design];

/** A section's title is repeated for each of its obligations, so a very long one is cut. */
const MAX_TITLE = 300;

export interface Extraction {
  mode: 'inventory' | 'structure' | 'prose';
  obligations: Obligation[];
  findings: Finding[];
}

/** The obligations in normalised spec files, and findings on the text that gave none. */
export function extractObligations(files: SpecFile[]): Extraction {
  refuseByOpening(files);
  const documents = files.map(({ path, text }) => {
    const sections = readOutline(text);
    return { path, sections, inventory: readInventory(sections, path), candidates: findCandidates(sections) };
  });
  const hidden = documents.flatMap(({ sections, path }) => hiddenText(sections, path));

  if (documents.some(({ inventory }) => inventory)) {
    const listings = documents.flatMap(({ inventory }) => inventory ?? []);
    refuseTooMany(listings.length, files);
    const obligations = listedObligations(listings, INVENTORY_RULE);
    const missing = documents.flatMap(({ candidates, path }) => missingFromInventory(candidates, obligations, path));
    return { mode: 'inventory', obligations, findings: [...hidden, ...missing] };
  }

  const isProse = !documents.some(({ candidates }) => candidates.some(isStated));
  if (isProse) {
    for (const document of documents) document.candidates = guessesIn(document.sections);
  }
  const stated = documents.flatMap(({ candidates, path }) =>
    candidates.filter(isStated).map((found) => ({ found, path })),
  );
  refuseTooMany(stated.length, files);
  const allocate = idAllocator();
  return {
    mode: isProse ? 'prose' : 'structure',
    obligations: stated.map(({ found, path }) => obligationOf(found, path, allocate)),
    findings: [
      ...hidden,
      ...documents.flatMap(({ sections, candidates, path }) => leftOut(sections, candidates, path)),
    ],
  };
}

/** A spec far over the limit is over it in its opening lines, and the rest need not be read. */
function refuseByOpening(files: SpecFile[]): void {
  // An inventory replaces the text, however much of that there is.
  if (files.some(({ text }) => /obligations? inventory/i.test(text))) return;
  for (const { text } of files) {
    const lines = text.split('\n');
    for (let length = MAX_OBLIGATIONS + 1000; 3 * length < lines.length; length *= 2) {
      const sections = readOutline(lines.slice(0, length).join('\n'));
      const stated = findCandidates(sections).filter(isStated);
      refuseTooMany(stated.length || guessesIn(sections).filter(isStated).length, files);
    }
  }
}

const isIncluded = ({ role }: Section): boolean => role !== 'excluded';

const guessesIn = (sections: Section[]): Candidate[] => prose(sections.filter(isIncluded), []);

function findCandidates(sections: Section[]): Candidate[] {
  let open = sections.filter(isIncluded);
  let candidates: Candidate[] = [];
  for (const dialect of DIALECTS) {
    const found = dialect(open, candidates);
    const closed = new Set(found.flatMap(({ isSection, section }) => (isSection ? withSubsections(section) : [])));
    open = open.filter((section) => !closed.has(section));
    candidates = candidates.concat(found);
  }
  return candidates.sort((a, b) => a.line - b.line);
}

function obligationOf(candidate: Candidate, path: string, allocate: ReturnType<typeof idAllocator>): Obligation {
  const { rule, title, line, section, scope, notes, scenarios = [], kind } = candidate;
  const body = [...notes, ...scenarios.map((scenario) => `${scenario.title}\n${scenario.text}`)];
  const heading = trailOf(section).findLast(isHeading);
  return {
    obligation_id: allocate({
      category: rule.category,
      kind,
      scope: scope.map((words) => words.slice(0, MAX_TITLE)),
      title,
      body,
    }),
    source_id: candidate.sourceId,
    title,
    category: rule.category,
    source_ref: heading ? `§${heading.title.slice(0, MAX_TITLE)}` : path,
    ...(notes.length > 0 && { notes: notes.join('\n') }),
    ...(scenarios.length > 0 && { scenarios }),
    ...(kind && { kind }),
    generated_from: { path, line, ...(candidate.isSection && { heading: title }) },
    generation_rule: rule.name,
    generation_confidence: rule.confidence,
  };
}
