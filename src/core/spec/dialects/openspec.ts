import { type Dialect, fromSection, notesOf, type Rule } from '../candidate.ts';
import type { Scenario } from '../manifest.ts';
import { type Section, trailOf, withSubsections } from '../markdown/outline.ts';
import { leadingId } from '../source-id.ts';
import { numberedKindOf } from '../vocabulary.ts';

const RULE: Rule = { name: 'openspec_requirement', category: 'behavior', confidence: 'high' };
const NAMED = /^([^:：\d]{2,20}?) ?[:：] ?(.+)$/;
const SCENARIO =
  /^(scenario|escenario|cenário|scénario|szenario|сценарий|场景|場景|シナリオ|시나리오)[^:：]{0,6}[:：] ?/i;

/** `### Requirement: Name`, with its body and `#### Scenario:` subsections. */
export const openSpec: Dialect = (sections) =>
  sections.flatMap((section) => {
    const name = nameOf(section);
    const delta = deltaOf(section);
    if (!name || delta === 'renamed' || section.children.some(nameOf)) return [];
    const scenarios = section.children.filter(({ title }) => SCENARIO.test(title));
    const body = section.children.filter(({ title }) => !SCENARIO.test(title)).flatMap(withSubsections);
    const id = leadingId(name);
    return {
      ...fromSection(section, RULE, [section, ...body]),
      title: id?.rest || name,
      sourceId: id?.id ?? null,
      // Archiving a change moves its requirements from ADDED to the main spec, where they are the same ones.
      scope: [],
      scenarios: scenarios.map(scenarioOf),
      kind: delta === 'removed' ? 'remove' : undefined,
    };
  });

function nameOf(section: Section): string | null {
  if (section.level < 2) return null;
  const [, word, name] = NAMED.exec(section.title) ?? [];
  if (word && name && numberedKindOf(word) === 'requirement' && section.roleFrom !== section) return name;
  const isInDelta = section.parent !== null && DELTA.test(section.parent.title);
  return isInDelta && section.children.some(({ title }) => SCENARIO.test(title)) ? section.title : null;
}

const DELTA = /^(added|modified|removed|renamed) requirements?$/i;

function deltaOf(section: Section): string | undefined {
  return trailOf(section)
    .map(({ title }) => DELTA.exec(title)?.[1]?.toLowerCase())
    .findLast(Boolean);
}

function scenarioOf(section: Section): Scenario {
  const lines = withSubsections(section).flatMap((part) => [
    ...(part === section ? [] : [part.title]),
    ...notesOf(part.blocks),
  ]);
  return { title: section.title.replace(SCENARIO, ''), text: lines.join('\n'), line: section.line };
}
