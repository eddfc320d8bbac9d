import { type Candidate, type Dialect, fromBlock, type Rule } from '../candidate.ts';
import type { Block } from '../markdown/blocks.ts';
import { isCriteria, type Section } from '../markdown/outline.ts';
import { opensScenario, SCENARIO_NAME } from '../scenario-steps.ts';
import { isWish } from '../vocabulary.ts';
import { readList } from './list.ts';

const CHECKLIST_RULE: Rule = { name: 'checklist_item', category: 'behavior', confidence: 'medium' };
const SCENARIO_RULE: Rule = { name: 'scenario', category: 'behavior', confidence: 'medium' };
const PROSE_RULE: Rule = { name: 'prose_sentence', category: 'behavior', confidence: 'low' };

/** For a spec in which no dialect found anything: what a person might accept in place of requirements. */
export const prose: Dialect = (sections) => {
  const lists = sections.filter(({ role }) => role !== 'background').flatMap(unheadedLists);
  return lists.length > 0 ? lists : sections.flatMap(wishes);
};

function unheadedLists(section: Section): Candidate[] {
  const fenced = isCriteria(section.role) ? section.blocks.flatMap((block) => gherkin(block, section)) : [];
  if (fenced.length > 0) return fenced;
  const items = section.blocks.filter(({ type }) => type === 'item');
  const ticked = items.filter(({ hasCheckbox }) => hasCheckbox);
  if (ticked.length > 0) return readList(ticked, section, CHECKLIST_RULE);
  return items.some(({ source }) => opensScenario(source)) ? readList(items, section, SCENARIO_RULE) : [];
}

/** Each `Scenario:` in fenced code, or failing those each passage that opens with "Given". */
function gherkin(block: Block, section: Section): Candidate[] {
  if (block.language === undefined) return [];
  const lines = block.source.split('\n').map((text) => text.trim());
  const isNamed = lines.some((text) => SCENARIO_NAME.test(text));
  const starts = lines.flatMap((text, index) =>
    (isNamed ? SCENARIO_NAME.test(text) : opensScenario(text) && !lines[index - 1]) ? index : [],
  );
  return starts.map((start, index) => {
    const [first = '', ...steps] = lines.slice(start, starts[index + 1]).filter((text) => /^[^@#]/.test(text));
    const words = isNamed
      ? { title: first.replace(SCENARIO_NAME, ''), notes: steps }
      : { title: [first, ...steps].join(' '), notes: [] };
    return {
      ...fromBlock({ ...block, source: '' }, section, SCENARIO_RULE),
      ...words,
      line: block.line + 1 + start,
      blocks: [block],
    };
  });
}

function wishes(section: Section): Candidate[] {
  return section.blocks
    .filter(({ type, source }) => (type === 'item' || type === 'paragraph') && isWish(source))
    .flatMap((block) => {
      const candidate = fromBlock(block, section, PROSE_RULE);
      const sentences = block.type === 'item' ? [candidate.title] : sentencesOf(candidate.title);
      return sentences.filter((text) => isWish(text) && !/[?？]$/.test(text)).map((title) => ({ ...candidate, title }));
    });
}

const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) |(?<=[。！？])/i);
