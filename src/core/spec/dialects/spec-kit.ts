import { groupBy } from '../../collections.ts';
import { type Candidate, type Dialect, fromBlock, fromSection, type Rule, titledByBody } from '../candidate.ts';
import type { Block } from '../markdown/blocks.ts';
import { isCriteria, isHeading, type Section, trailOf, withSubsections } from '../markdown/outline.ts';
import { isScenarioStep, opensScenario } from '../scenario-steps.ts';
import { isOtherPrefix, isRequirementPrefix, type LeadingId, leadingId } from '../source-id.ts';
import { isNormative } from '../vocabulary.ts';
import { withLeadingId } from './list.ts';
import { fromRow, idCellOf, statesItsId } from './table.ts';

interface Entry {
  id: LeadingId;
  section: Section;
  /** Absent when the id opens the section's heading. */
  block?: Block;
  isNested?: boolean;
}

/** Requirements that carry their own ids, such as `FR-001`, in items, table rows or headings. */
export const specKit: Dialect = (sections, earlier) => {
  const taken = new Set(earlier.flatMap(({ blocks }) => blocks));
  const entries = sections.flatMap((section) => entriesIn(section, taken));
  const listed = entries.some(isListed);
  const families = groupBy(entries, ({ id }) => id.prefix);
  const isRequirement = (entry: Entry): boolean => {
    const { id, section, block } = entry;
    const isFamiliar = isRequirementPrefix(id.prefix);
    if (entry.isNested && !id.isDefinition && !isNormative(id.rest)) return false;
    if (isListed(entry)) return isFamiliar || id.isDefinition || block?.type === 'row' || isNormative(id.rest);
    if (!id.isDefinition || isOtherPrefix(id.prefix)) return false;
    if (section.role === 'background')
      return isFamiliar && (isNormative(id.rest) || section.parent?.role === 'requirements');
    if (isFamiliar) return true;
    // Under headings in an unknown language, a family of ids is all there is to go by.
    const isFamily = !listed && block?.type === 'item' && (families.get(id.prefix)?.length ?? 0) > 1;
    return section.role === null && (isFamily || isNormative(id.rest));
  };

  const defined = [...groupBy(entries.filter(isRequirement), ({ id }) => id.id).values()].flatMap(withoutMentions);
  const definedBlocks = new Set(defined.map(({ block }) => block));
  return defined.filter((entry) => !isGroupHeading(entry, definedBlocks)).map((entry) => read(entry, definedBlocks));
};

function entriesIn(section: Section, taken: Set<Block>): Entry[] {
  const inBlocks = (blocks: Block[], isNested = false): Entry[] =>
    blocks.flatMap((block) => {
      if (taken.has(block) || (block.type !== 'item' && block.type !== 'row')) return [];
      const id = leadingId(block.type === 'row' ? (idCellOf(block) ?? '') : block.source);
      if (id && block.type === 'row') id.isDefinition = statesItsId(block);
      return [...(id ? [{ id, section, block, isNested }] : []), ...inBlocks(block.children, true)];
    });
  const id = section.level > 1 ? leadingId(section.title) : null;
  const isRead = () => withSubsections(section).some(({ blocks }) => blocks.some((block) => taken.has(block)));
  const heading = id && !isRead() ? [{ id: { ...id, isDefinition: true }, section }] : [];
  return [...heading, ...inBlocks(section.blocks)];
}

function isListed({ id, section }: Entry): boolean {
  return (section.role === 'requirements' || isCriteria(section.role)) && !/^(US|HU)$/.test(id.prefix);
}

/** Of the places that open with one id, the best placed defines it. Its equals are repeats, which are reported. */
function withoutMentions(entries: Entry[]): Entry[] {
  const rank = (entry: Entry): number => {
    const { id, section, block, isNested } = entry;
    const isAtHome = isCriteria(section.role) === /^(SC|AC|CA|DOD)$/.test(id.prefix);

    return [isListed(entry), isAtHome, block?.type !== 'row', id.isDefinition, !isNested].reduce(
      (sum, holds) => sum * 2 + Number(holds),
      0,
    );
  };
  if (entries.length === 1) return entries;
  const ranks = entries.map(rank);
  const best = ranks.reduce((a, b) => Math.max(a, b));
  return entries.filter((_, index) => ranks[index] === best);
}

/** `### FR-1 Search` only gathers FR-1.1 and FR-1.2, and `### AC-1` its list of criteria. */
function isGroupHeading({ section, block }: Entry, defined: Set<Block | undefined>): boolean {
  if (block) return false;
  const isCriterion = ({ type, source }: Block) => type === 'item' && !isScenarioStep(source);
  const isScenario = section.blocks.some(({ source }) => opensScenario(source));
  const isList = section.blocks[0] && isCriterion(section.blocks[0]) && !isScenario;
  if (isCriteria(section.role) && isHeading(section) && isList) return true;
  return withSubsections(section).some(
    (part) =>
      (part !== section && isRequirementPrefix(leadingId(part.title)?.prefix ?? '')) ||
      part.blocks.some((other) => defined.has(other)),
  );
}

function read({ id, section, block }: Entry, defined: Set<Block | undefined>): Candidate {
  const isOutcome = id.prefix === 'SC' || section.role === 'success';
  const rule: Rule = { name: 'requirement_id', category: isOutcome ? 'verification' : 'behavior', confidence: 'high' };
  if (!block) return titledByBody(fromSection(section, rule));
  if (block.type === 'row') return fromRow(block, section, rule);
  const own = { ...block, children: block.children.filter((child) => !defined.has(child)) };
  // Bold labels only sort a list of ids into groups, so moving between them keeps the id.
  const heading = trailOf(section).findLast(isHeading) ?? section;
  const candidate = id.isClosed
    ? fromBlock({ ...own, source: id.rest }, heading, rule)
    : withLeadingId(fromBlock(own, heading, rule));
  return titledByBody({ ...candidate, section, sourceId: id.id, blocks: candidate.blocks.with(0, block) });
}
