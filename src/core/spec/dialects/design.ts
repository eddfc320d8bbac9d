import { type Candidate, type Dialect, fromBlock, fromSection, type Rule } from '../candidate.ts';
import { isCriteria, isHeading, type Section, trailOf, withSubsections } from '../markdown/outline.ts';
import { headingWords, numberedTitle } from '../source-id.ts';
import { readList } from './list.ts';

const ENDPOINT_RULE: Rule = { name: 'endpoint_heading', category: 'endpoint', confidence: 'high' };
const COMPONENT_RULE: Rule = { name: 'component_heading', category: 'artifact', confidence: 'high' };
const LISTED_COMPONENT_RULE: Rule = { ...COMPONENT_RULE, confidence: 'medium' };
const STEP_RULE: Rule = { name: 'implementation_step', category: 'workflow', confidence: 'medium' };
const CHECK_RULE: Rule = { name: 'verification_step', category: 'verification', confidence: 'medium' };
const DESCRIBED_ENDPOINT_RULE: Rule = { ...ENDPOINT_RULE, confidence: 'medium' };

const PLAIN_LISTS = ['acceptance_criterion', 'requirement_list'];

const ENDPOINT = /(?:^|[\s`(:：])(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)[` ]+(?:\/|\{|https?:|api\/)/i;
const COMPONENT =
  /^(?:new |pure )?(?:component|function|class|module|service|hook|script|command|package|interface|endpoint|page|file)(?: \d+)? ?[:：] ?\S/i;
const COMPONENT_LIST =
  /^(?:\S+ ){0,2}(?:components?|modules|deliverables)(?: (?:and \S+|& \S+|to \S+|design|details|specifications?|architecture|breakdown))?$/i;
const ARCHITECTURE = /^(?:\S+ ){0,2}(?:architecture|design|solution)$/i;
const NAMES_CODE = /`|\w\/\w|\w\.[a-z]{1,4}\b|\b(?:service|manager|handler|module|engine|client|store|api)\b/i;
const PLAN =
  /^(?:(?:detailed|proposed|recommended|required|technical|code|key) )?(?:(?:implementation|migration|execution|development)(?: (?:plan|steps|tasks|phases|order|approach|details|path|strategy|checklist))?|steps|tasks|plan|changes(?: required)?|work breakdown)$|^(?:实施|实现|実装)(?:步骤|计划|手順|計画)$/i;
const FILE_CHANGE = /^\[(?:new|modify|delete)\] /i;
const GROUP = /\b(?:components|modules|services|layer|backend|frontend)$/i;
const SURVEY = /\b(?:dependencies|diagram|hierarchy|structure|overview|summary|flow|interactions?|relationships)$/i;
const NARRATIVE =
  /\b(?:flows?|journey|walkthrough|how it works|lifecycle|to reproduce|test(?:ing)? (?:plan|strategy))$/i;
const VERIFICATION = /^(?:final )?verification(?: (?:steps|plan|checklist))?$/i;

/** Headings that name an endpoint or a component, the steps of a plan, and how the plan says to verify it. */
export const design: Dialect = (sections, earlier) => {
  const open = sections.filter((section) => section.level > 1 && isDesign(section));
  // Where requirements have ids or a template of their own, steps only say how to meet them.
  const isPlan = earlier.every(({ rule }) => rule.category === 'verification' || PLAIN_LISTS.includes(rule.name));
  // With no criteria either, the document's own outline and checks are all that it asks for.
  const isOutline = earlier.length === 0;
  const ruleOf = (section: Section) =>
    namedRule(section) ?? (isPlan ? planRule(section) : null) ?? (isOutline ? outlineRule(section) : null);
  const rules = new Map(open.map((section) => [section, ruleOf(section)]));
  const isRuled = (section: Section) => Boolean(rules.get(section));
  const isStep = (section: Section) => rules.get(section) === STEP_RULE;
  const isNamed = (section: Section) => rules.get(section)?.confidence === 'high';

  // A phase gives way to its tasks. The numbered headings inside an endpoint or component only describe it.
  const headings = open.filter((section) => {
    if (!isRuled(section) || isNamed(section)) return isNamed(section);
    return !trailOf(section).some(isNamed) && !withSubsections(section).slice(1).some(isStep);
  });
  const ownParts = (section: Section): Section[] => [
    section,
    ...section.children.filter((child) => !isNamed(child) && !isCriteria(child.role)).flatMap(ownParts),
  ];
  const found = withoutRecaps(headings).flatMap((section) => {
    const rule = rules.get(section);
    return rule ? { ...fromSection(section, rule, ownParts(section)), sourceId: null } : [];
  });
  if (!isPlan) return found;
  const rest = open.filter((section) => !trailOf(section).some(isRuled));
  const hasStepHeadings = found.some(({ rule }) => rule === STEP_RULE);
  return [...found, ...(hasStepHeadings ? [] : rest.flatMap(listedSteps)), ...(isOutline ? rest.flatMap(checks) : [])];
};

function isDesign(section: Section): boolean {
  const isOption = ({ title }: Section) =>
    numberedTitle(title)?.kind === 'option' && !/\b(chosen|selected|adopted)\b/i.test(title);
  return section.role !== 'background' && !isCriteria(section.role) && !trailOf(section).some(isOption);
}

function namedRule(section: Section): Rule | null {
  const words = headingWords(section.title);
  if (ENDPOINT.test(words)) return ENDPOINT_RULE;
  return isHeading(section) && COMPONENT.test(words) ? COMPONENT_RULE : null;
}

const topicOf = (section: Section | null): string => headingWords(section?.title ?? '').replace(/ ?\([^()]*\)$/, '');

function planRule(section: Section): Rule | null {
  const { kind, rest } = numberedTitle(section.title) ?? {};
  const parent = section.parent && section.parent.level > 1 ? section.parent : null;
  const topic = topicOf(parent);
  if (kind === 'step') return !NARRATIVE.test(topic) && (isHeading(section) || PLAN.test(topic)) ? STEP_RULE : null;
  if (!parent || !isHeading(section)) return null;
  if (FILE_CHANGE.test(section.title)) return STEP_RULE;
  const isNumbered = kind === 'bare' && rest !== '';
  if (COMPONENT_LIST.test(topic) && (isNumbered || isOneComponent(section))) return LISTED_COMPONENT_RULE;
  if (/\b(?:api|endpoints)\b/i.test(topic) && opensWithEndpoint(section)) return DESCRIBED_ENDPOINT_RULE;
  if (!isNumbered) return null;
  if (PLAN.test(topic) || numberedTitle(parent.title)?.kind === 'step') return STEP_RULE;
  return ARCHITECTURE.test(topic) && NAMES_CODE.test(section.title) ? LISTED_COMPONENT_RULE : null;
}

/** `### Create an order`, with `POST /orders` on the line below. */
function opensWithEndpoint({ blocks: [first] }: Section): boolean {
  return first?.type === 'paragraph' && ENDPOINT.test(first.source.slice(0, 40).replaceAll('*', ''));
}

/** A heading with no number or telling name, which only its place makes a component or a change. */
function outlineRule(section: Section): Rule | null {
  const isGroup = (part: Section) => GROUP.test(topicOf(part)) && part.children.slice(-1).some(isHeading);
  if (!isHeading(section) || isGroup(section) || SURVEY.test(topicOf(section))) return null;
  const isList = (part: Section) => !isGroup(part) || COMPONENT_LIST.test(topicOf(part));
  const list = trailOf(section).slice(0, -1).findLast(isList);
  if (!list || list.level === 1) return null;
  if (COMPONENT_LIST.test(topicOf(list))) return LISTED_COMPONENT_RULE;
  return PLAN.test(topicOf(list)) && /changes/i.test(list.title) ? STEP_RULE : null;
}

/** `### Cart Service`, where `### Frontend Components` only gathers others. */
function isOneComponent(section: Section): boolean {
  return /`|\b(?:component|service|manager|handler|module|engine|client|store)$/i.test(topicOf(section));
}

/** "Phase 1" met again under another heading, as in a test plan or a status report, is the same step. */
function withoutRecaps(headings: Section[]): Section[] {
  const firstParent = new Map<string, Section | null>();
  return headings.filter((section) => {
    const outermost = trailOf(section).find(({ title, level }) => level > 1 && numberedTitle(title)?.kind === 'step');
    const step = outermost && numberedTitle(outermost.title);
    if (!step) return true;
    const key = `${step.word} ${step.number}`;
    if (!firstParent.has(key)) firstParent.set(key, outermost.parent);
    return firstParent.get(key) === outermost.parent;
  });
}

/** A numbered step counts when it has a name in bold, or names code, a path or a file. */
function listedSteps(section: Section): Candidate[] {
  if (!PLAN.test(topicOf(section))) return [];
  return section.blocks
    .filter(({ number, source }) => number && (NAMES_CODE.test(source) || source.startsWith('**')))
    .map((block) => fromBlock(block, section, STEP_RULE));
}

function checks(section: Section): Candidate[] {
  const isCheck = trailOf(section).some((part) => VERIFICATION.test(topicOf(part)));
  const items = isCheck ? section.blocks.filter(({ type }) => type === 'item') : [];
  return readList(items, section, CHECK_RULE);
}
