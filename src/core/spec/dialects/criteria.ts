import { groupBy } from '../../collections.ts';
import {
  type Candidate,
  type Dialect,
  fromBlock,
  fromSection,
  type Rule,
  saysNothing,
  titledByBody,
} from '../candidate.ts';
import { type Block, withDescendants } from '../markdown/blocks.ts';
import { isField } from '../markdown/loose-forms.ts';
import { isCriteria, isHeading, type Section, trailOf } from '../markdown/outline.ts';
import { plainText } from '../markdown/plain-text.ts';
import { isScenarioStep, isWholeScenario, opensScenario } from '../scenario-steps.ts';
import { leadingId } from '../source-id.ts';
import { isNormative, isWish, type Role, roleOf } from '../vocabulary.ts';
import { readList } from './list.ts';
import { deltaOf } from './openspec.ts';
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
  const isOpenSpec = earlier.some(({ rule }) => rule.name === 'openspec_requirement');
  return sections.flatMap((section) => {
    const free = section.blocks.filter((block) => !withDescendants([block]).some((part) => taken.has(part)));
    const rule = section.role && RULES[section.role];
    if (!rule || isStory(section)) return section.role === 'background' ? [] : underItemLabels(free, section);
    const delta = deltaOf(section);
    if (delta && (isOpenSpec || delta !== 'stated')) return [];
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
  const isTable = !hasItems && (isCriteria(section.role) || section.roleFrom === section);
  const rows = blocks
    .filter((block) => block.type === 'row' && (isTable || namesRequirements(block)))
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
  if (sentences.length === 0 && isOneTopic(section))
    return [titledByBody(fromSection(section, { ...rule, confidence: 'medium' }))];
  const isLikeList = sentences.every(isScenario) || (sentences.length > 1 && sentences.every(isOneRule));
  return readList(sentences, section, isLikeList ? rule : { ...rule, confidence: 'medium' });
}

/** `### Search` in a list of requirements, with a description or a fenced scenario for its whole text. */
function isOneTopic(section: Section): boolean {
  const { roleFrom, title, children, blocks } = section;
  // Under a document's own title, a heading is as likely to be its introduction.
  if (!isHeading(section) || children.length > 0 || roleFrom?.level === 1 || roleOf(title)) return false;
  return blocks.some(({ type, source }) =>
    type === 'code'
      ? source.split('\n').some((line) => opensScenario(line.trim()))
      : type === 'paragraph' && !saysNothing(plainText(source)),
  );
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

/** `**Done when**: the total shows.` */
function inlineCriterion(block: Block, section: Section): Candidate | undefined {
  if (!isField(block.source) || block.type === 'code' || block.children.length > 0) return undefined;
  const role = roleOf(block.source.slice(0, block.source.search(/[:：]/)), { exactly: true });
  const rule = role && isCriteria(role) ? RULES[role] : undefined;
  if (!rule) return undefined;
  const candidate = fromBlock(block, section, rule);
  const title = candidate.title.replace(/^[^:：]*[:：] ?/, '');
  return leadingId(title) || /^see\b|[:：]$/i.test(title) ? undefined : { ...candidate, title };
}

function underItemLabels(blocks: Block[], section: Section): Candidate[] {
  return blocks.flatMap((block) => {
    const inline = inlineCriterion(block, section);
    if (inline || block.type !== 'item') return inline ?? [];
    const rule = labelRule(block);
    const items = block.children.filter(({ type }) => type === 'item');
    return rule ? readList(items, section, rule) : underItemLabels(items, section);
  });
}
