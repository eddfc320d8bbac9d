import { groupBy } from '../../collections.ts';
import type { Candidate, Dialect, Rule } from '../candidate.ts';
import { type Block, withDescendants } from '../markdown/blocks.ts';
import { isCriteria, type Section, trailOf } from '../markdown/outline.ts';
import { isScenarioStep, isWholeScenario } from '../scenario-steps.ts';
import { leadingId } from '../source-id.ts';
import { isNormative, isWish, type Role, roleOf } from '../vocabulary.ts';
import { readList } from './list.ts';
import { isInDelta } from './openspec.ts';
import { fromRow, namesRequirements } from './table.ts';

const RULES: Partial<Record<Role, Rule>> = {
  acceptance: { name: 'acceptance_criterion', category: 'behavior', confidence: 'high' },
  success: { name: 'success_criterion', category: 'verification', confidence: 'high' },
  requirements: { name: 'requirement_list', category: 'behavior', confidence: 'high' },
};

/** Lists and tables under a title that says they are requirements, criteria or a definition of done. */
export const criteria: Dialect = (sections, earlier) => {
  const taken = new Set(earlier.flatMap(({ blocks }) => blocks));
  const bySection = groupBy(earlier, ({ section }) => section);
  const withEarlier = new Set([...bySection.keys()].flatMap(trailOf));
  return sections.flatMap((section) => {
    const free = section.blocks.filter((block) => !withDescendants([block]).some((part) => taken.has(part)));
    const rule = section.role && RULES[section.role];
    if (!rule || isStory(section)) return section.role === 'background' ? [] : underItemLabels(free, section);
    if (isInDelta(section)) return [];
    const isAmongOthers = section.role === 'requirements' && withEarlier.has(section.roleFrom ?? section);
    const siblings = bySection.get(section)?.length ?? 0;
    if (!isAmongOthers && siblings === 0) return statements(free, section, rule);
    if (section.roleFrom !== section && siblings === 0) return [];
    // Where most requirements have ids or numbers, a plain item is a remark unless it is written as one of them.
    const plain = free.filter((block) => block.type === 'item' && !leadingId(block.source) && !isAside(block));
    const arePeers = siblings > 0 && (isCriteria(section.role) || plain.length > siblings);
    const stated = plain.filter(({ source, hasCheckbox }) => arePeers || hasCheckbox || isWish(source));
    return readList(stated, section, rule);
  });
};

/** Its criteria are in a subsection, and its own text introduces them. */
function isStory(section: Section): boolean {
  return (
    section.roleFrom !== section && section.children.some((child) => child.roleFrom === child && isCriteria(child.role))
  );
}

function statements(blocks: Block[], section: Section, rule: Rule): Candidate[] {
  const hasItems = section.blocks.some(({ type }) => type === 'item');
  const rows = blocks
    .filter((block) => block.type === 'row' && (namesRequirements(block) || (!hasItems && isCriteria(section.role))))
    .map((row) => fromRow(row, section, rule));
  if (hasItems || rows.length > 0) {
    const items = blocks.filter((block) => (block.type === 'item' ? !isAside(block) : isScenario(block)));
    const [labelled, plain] = [items.filter(labelRule), items.filter((item) => !labelRule(item))];
    return [...readList(plain, section, rule), ...underItemLabels(labelled, section), ...rows];
  }
  if (section.children.some(({ role }) => role === section.role))
    return readList(blocks.filter(isScenario), section, rule);
  const paragraphs = blocks.filter(
    (block) => isScenario(block) || (block.type === 'paragraph' && !/[:：][*_]{0,3}$/.test(block.source)),
  );
  const isOnlyText = isCriteria(section.role) && section.roleFrom === section && paragraphs.length === blocks.length;
  const sentences = paragraphs.filter(({ source }) => isOnlyText || isScenarioStep(source) || isNormative(source));
  const isLikeList = sentences.every(isScenario) || (sentences.length > 1 && sentences.every(isOneRule));
  return readList(sentences, section, isLikeList ? rule : { ...rule, confidence: 'medium' });
}

const isOneRule = ({ source }: Block): boolean => isNormative(source) && !/[.!?]\s|。./.test(source);

const isScenario = ({ type, source }: Block): boolean => type === 'paragraph' && isWholeScenario(source);

/** `- Out of scope: …` or `- Note: …` inside a list of requirements. */
function isAside({ source }: Block): boolean {
  return /^[*_]*(out of scope|non-goals?|notes?|examples?)[*_]*[:：]/i.test(source);
}

/** `- Acceptance criteria:` as an item, with the criteria as its sub-items. */
function labelRule({ type, source, children }: Block): Rule | undefined {
  if (type !== 'item' || children.length === 0 || /[:：][*_ ]*[^*_ ]/.test(source)) return undefined;
  const role = roleOf(source, { exactly: true });
  return role && isCriteria(role) ? RULES[role] : undefined;
}

function underItemLabels(blocks: Block[], section: Section): Candidate[] {
  return blocks.flatMap((block) => {
    if (block.type !== 'item') return [];
    const rule = labelRule(block);
    const items = block.children.filter(({ type }) => type === 'item');
    return rule ? readList(items, section, rule) : underItemLabels(items, section);
  });
}
