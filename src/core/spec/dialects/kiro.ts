import { type Candidate, type Dialect, fromSection, type Rule, titledByBody } from '../candidate.ts';
import type { Block } from '../markdown/blocks.ts';
import { isField } from '../markdown/loose-forms.ts';
import { isCriteria, type Section, withSubsections } from '../markdown/outline.ts';
import { plainText } from '../markdown/plain-text.ts';
import { isScenarioStep } from '../scenario-steps.ts';
import { headingWords, isRequirementPrefix, leadingId, numberedTitle } from '../source-id.ts';
import { isNormative, numberedKindOf } from '../vocabulary.ts';
import { readList, withLeadingId } from './list.ts';
import { fromRow } from './table.ts';

const RULE: Rule = { name: 'kiro_criterion', category: 'behavior', confidence: 'high' };
const DESCRIPTION = /(?:descri[a-zçãó]+|beschreibung|описание|描述|説明|설명) ?[:：]/i;

/** `### Requirement 2`, a user story, then criteria: each criterion is an obligation, 2.1, 2.2 and so on. */
export const kiro: Dialect = (sections) =>
  sections.flatMap((section) => {
    const number = requirementNumber(section);
    if (!number) return [];
    const criteria = criteriaSections(section).flatMap(criteriaIn);
    if (criteria.length > 0) return [...ownStatement(section), ...numbered(criteria, section, number)];
    const standsAlone = numberedTitle(section.title)?.kind === 'requirement' && !hasNumberedParts(section);
    return standsAlone ? titledByBody({ ...fromSection(section, RULE), sourceId: number }) : [];
  });

function requirementNumber(section: Section): string | null {
  if (section.level === 1 && section.parent?.children[0] === section) return null;
  const id = leadingId(section.title);
  if (id) return id.id;
  const title = numberedTitle(section.title);
  if (title?.kind === 'requirement') return title.number;
  if (title?.kind === 'bare') return section.parent?.role === 'requirements' ? title.number : null;
  return title?.kind === 'unknown' && hasKiroShape(section) ? title.number : null;
}

/** The template in a language that the vocabulary lacks: a story in bold, then one subsection with a numbered list. */
function hasKiroShape({ blocks: [story], children, role }: Section): boolean {
  const [only, ...others] = children;
  if (!story || !isField(story.source) || !only || others.length > 0 || role === 'background' || role === 'scenarios')
    return false;
  return only.role !== 'scenarios' && only.blocks.length > 0 && only.blocks.every((block) => block.number);
}

function criteriaSections(requirement: Section): Section[] {
  const named = requirement.children.filter((child) => child.roleFrom === child && isCriteria(child.role));
  if (named.length > 0) return named.flatMap(withSubsections).filter(({ role }) => isCriteria(role));
  if (numberedTitle(requirement.title)?.kind !== 'requirement' && !opensWithStory(requirement)) {
    return leadingId(requirement.title) || !hasKiroShape(requirement) ? [] : requirement.children;
  }
  const unnamed = requirement.children.filter((child) => child.roleFrom !== child && !requirementNumber(child));
  return [requirement, ...unnamed].filter(({ blocks }) =>
    blocks.some((block) => block.number || (block.type === 'item' && isNormative(block.source))),
  );
}

function opensWithStory({ title, blocks: [first] }: Section): boolean {
  const label = first && isField(first.source) ? first.source.replace(/[:：].*/s, '') : '';
  return isRequirementPrefix(leadingId(title)?.prefix ?? '') && numberedKindOf(label) === 'story';
}

function hasNumberedParts(requirement: Section): boolean {
  return withSubsections(requirement).some(
    (part) => (part !== requirement && requirementNumber(part)) || part.blocks.some(({ source }) => leadingId(source)),
  );
}

/** `### FR-001` may state a requirement in its own words before it lists criteria. A user story states none. */
function ownStatement(requirement: Section): Candidate[] {
  const listing = new Set(criteriaSections(requirement));
  const parts = withSubsections(requirement).filter((part) => !isCriteria(part.role) && !listing.has(part));
  const statement = fromSection(requirement, { ...RULE, name: 'requirement_id' }, parts);
  const isRequirement = isRequirementPrefix(leadingId(requirement.title)?.prefix ?? '');
  const isDescribed = statement.notes.some((note) => isNormative(note) || DESCRIPTION.test(note));
  return isRequirement && isDescribed ? [titledByBody(statement)] : [];
}

function criteriaIn(section: Section): Candidate[] {
  const ofType = (type: Block['type']) => section.blocks.filter((block) => block.type === type);
  const items = ofType('item');
  const sentences = ofType('paragraph').filter(({ source }) => isScenarioStep(source) || isNormative(source));
  if (items.length === 0 && sentences.length === 0) return ofType('row').map((row) => fromRow(row, section, RULE));
  return readList(items.length > 0 ? items : sentences, section, RULE).map((criterion) =>
    leadingId(criterion.blocks[0]?.source ?? '')?.isDefinition ? withLeadingId(criterion) : criterion,
  );
}

function numbered(criteria: Candidate[], requirement: Section, number: string): Candidate[] {
  const story = withSubsections(requirement)
    .flatMap(({ blocks, role }) => (isCriteria(role) ? [] : blocks))
    .find(({ type }) => type === 'paragraph');
  // The number may change, so a requirement without a name is told from the others by its story.
  const name = leadingId(requirement.title)?.rest ?? numberedTitle(requirement.title)?.rest ?? '';
  const scope = [headingWords(name) || plainText(story?.source ?? '').replace(/^[^:：]{0,30}[:：]/, '')];
  let position = 0;
  return criteria.map((criterion) => {
    // Markdown lets every item be numbered 1.
    position = Math.max(position + 1, Math.trunc(Number(criterion.blocks[0]?.number)) || 0);
    return { ...criterion, scope, sourceId: criterion.sourceId ?? `${number}.${position}` };
  });
}
