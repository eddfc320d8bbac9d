import { type Candidate, type Dialect, fromSection, notesOf, type Rule } from '../candidate.ts';
import type { Scenario } from '../manifest.ts';
import { withDescendants } from '../markdown/blocks.ts';
import { isCriteria, isHeading, type Section, trailOf, withSubsections } from '../markdown/outline.ts';
import { SCENARIO_NAME } from '../scenario-steps.ts';
import { leadingId } from '../source-id.ts';
import { numberedKindOf } from '../vocabulary.ts';

const RULE: Rule = { name: 'openspec_requirement', category: 'behavior', confidence: 'high' };
const NAMED = /^([^:：\d]{2,20}?) ?[:：] ?(.+)$/;

const DELTA =
  /^(?:added|modified|新增|修改|(?<removed>removed|移除|删除)|(?<renamed>renamed|重命名))(?: requirements?|[ 的]?需求)(?: ?[(（].*)?$/i;

const isScenario = ({ title }: Section): boolean => SCENARIO_NAME.test(title);

/** `### Requirement: Name`, with its body and `#### Scenario:` subsections. */
export const openSpec: Dialect = (sections) => {
  const candidates: Candidate[] = [];
  for (const section of sections) {
    const name = nameOf(section);
    const last = candidates.at(-1);
    if (name && deltaOf(section) !== 'renamed') candidates.push(requirementOf(section, name));
    else if (last && isScenario(section) && [last.section, last.section.parent].includes(section.parent)) {
      last.scenarios?.push(scenarioOf(section));
      // A scenario is sometimes headed at its requirement's own level.
      if (section.parent !== last.section) last.blocks = last.blocks.concat(withDescendants(section.blocks));
    }
  }
  return candidates;
};

function requirementOf(section: Section, name: string): Candidate {
  const body = section.children.filter((child) => !isScenario(child) && !nameOf(child)).flatMap(withSubsections);
  const id = leadingId(name);
  return {
    ...fromSection(section, RULE, [section, ...body]),
    title: id?.rest || name,
    sourceId: id?.id ?? null,
    // Archiving a change moves its requirements from ADDED to the main spec, where they are the same ones.
    scope: [],
    scenarios: [],
    kind: deltaOf(section) === 'removed' ? 'remove' : undefined,
  };
}

function nameOf(section: Section): string | null {
  const { title, level, parent, children, blocks } = section;
  const name = statedName(section);
  const isDeltaEntry = DELTA.test(parent?.title ?? '');
  if (level < 2 || !(name || isDeltaEntry)) return null;
  if (children.some(isScenario)) return name ?? title;
  if (children.some(nameOf)) return null;
  // Without scenarios, such a heading may only gather criteria or requirements that have ids.
  const hasIds = blocks.some(({ source }) => leadingId(source)?.isDefinition);
  if (name) return deltaOf(section) || !(hasIds || children.some(({ role }) => isCriteria(role))) ? name : null;
  const isPlain = isHeading(section) && section.roleFrom !== section && !isScenario(section) && !hasIds;
  const hasOwnText = blocks[0]?.type === 'paragraph' && !children.some(isHeading);
  return isPlain && (leadingId(title) || hasOwnText) ? title : null;
}

function statedName(section: Section): string | undefined {
  const [, word, name] = NAMED.exec(section.title) ?? [];
  return word && numberedKindOf(word) === 'requirement' && section.roleFrom !== section ? name : undefined;
}

export function deltaOf(section: Section): 'stated' | 'removed' | 'renamed' | null {
  const words = trailOf(section)
    .map(({ title }) => DELTA.exec(title)?.groups)
    .findLast(Boolean);
  if (!words) return null;
  if (words.removed) return 'removed';
  return words.renamed ? 'renamed' : 'stated';
}

function scenarioOf(section: Section): Scenario {
  const lines = withSubsections(section).flatMap((part) => [
    ...(part === section ? [] : [part.title]),
    ...notesOf(part.blocks),
  ]);
  return { title: section.title.replace(SCENARIO_NAME, ''), text: lines.join('\n'), line: section.line };
}
