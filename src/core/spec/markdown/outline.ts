import { leadingId, numberedTitle } from '../source-id.ts';
import { isAboutWork, isRemarks, type Role, roleOf } from '../vocabulary.ts';
import { type Block, readBlocks } from './blocks.ts';
import { isField } from './loose-forms.ts';
import { splitFrontMatter } from './normalise.ts';
import { plainText } from './plain-text.ts';

export interface Section {
  title: string;
  source: string;
  line: number;
  /** 1 to 6 for a heading, more for a label. The text above the first heading is level 0. */
  level: number;
  parent: Section | null;
  children: Section[];
  /** Its own blocks, without those of its subsections. */
  blocks: Block[];
  role: Role | null;
  /** The section, itself or one above it, whose title gave the role. */
  roleFrom: Section | null;
}

const NUMBERED_LABEL = 7;
const LABEL = 8;
const SUB_LABEL = 9;

export const isHeading = (section: Section): boolean => section.level < NUMBERED_LABEL;

/** Every section of a normalised document, in order. */
export function readOutline(text: string): Section[] {
  const root = sectionOf({ type: 'heading', line: 1, source: '', children: [] }, 0, null);
  const sections = [root];
  let current = root;
  for (const block of readBlocks(repair(splitFrontMatter(text).body))) {
    if (block.type === 'heading' || block.type === 'label') {
      const level = block.level ? headingLevel(block, block.level, current) : labelLevel(block, current);
      while (current.parent && current.level >= level) current = current.parent;
      const section = sectionOf(block, level, current);
      assignRole(section, sections.length === 1 && level === 1);
      current.children.push(section);
      sections.push(section);
      current = section;
    } else {
      while (current.parent && endsLabel(block, current)) current = current.parent;
      if (block.type !== 'rule') current.blocks.push(block);
    }
  }
  return sections;
}

export function withSubsections(section: Section): Section[] {
  return [section, ...section.children.flatMap(withSubsections)];
}

/** From the outermost heading down to the section itself. */
export function trailOf(section: Section): Section[] {
  return section.parent ? [...trailOf(section.parent), section] : [];
}

/** Mends headings and bullets that exports and quick typing break, and drops wrappers that would hide their content. */
function repair(text: string): string {
  return text
    .replace(/^(?:\\#){1,6}(?= )|^ *\\[-*](?= )/gm, (marker) => marker.replaceAll('\\', ''))
    .replace(/^#{2,6}(?=\p{L})/gmu, '$& ')
    .replace(
      /^<summary>(.{1,200})<\/summary>$/gim,
      (_, title: string) => `**${title.replace(/<\/?\w+>/g, '').trim()}**`,
    )
    .replace(/^(?:<\/?(?:details|div|section|a|br|p|center)\b[^<>\n]*>)+$/gim, '');
}

function sectionOf({ source, line }: Block, level: number, parent: Section | null): Section {
  const title = plainText(source).replace(/ ?(\{#[\w-]+\}|[:：])$/, '');
  return { title, source, line, level, parent, children: [], blocks: [], role: null, roleFrom: null };
}

function assignRole(section: Section, isDocumentTitle: boolean): void {
  const { parent } = section;
  const own = ownRole(section, isDocumentTitle);
  // A document called "Requirements" has much in it besides.
  const isUnderTitle = parent?.level === 1 && parent.role === 'requirements' && parent.parent?.children[0] === parent;
  if (own) Object.assign(section, { role: own, roleFrom: section });
  else if (parent && !isUnderTitle) Object.assign(section, { role: parent.role, roleFrom: parent.roleFrom });
}

function ownRole({ parent, title, source }: Section, isDocumentTitle: boolean): Role | null {
  if (parent?.role === 'excluded') return null;
  const isStruck = /^(\*\*)?~~/.test(source) && (title === '' || !source.endsWith(title) || /^[([:]/.test(title));
  if (isStruck) return 'excluded';
  const role = roleOf(title, { exactly: isDocumentTitle });
  if (isCriteria(role) || role === 'inventory') return role;
  if (isDocumentTitle) return role === 'requirements' ? role : null;
  const isInList = isCriteria(parent?.role ?? null) || (parent?.role === 'requirements' && parent.level > 1);
  if (isInList && isAboutWork(title)) return 'background';
  return !isCriteria(parent?.role ?? null) || role === 'excluded' || isRemarks(title) ? role : null;
}

export const isCriteria = (role: Role | null): boolean => role === 'acceptance' || role === 'success';

/** Criteria that follow a user story belong to it, even when they are headed at its own level. */
function headingLevel({ source }: Block, level: number, { title, blocks, level: above }: Section): number {
  const isStoryOnly = level === above && blocks.length === 1 && isField(blocks[0]?.source ?? '');
  return isStoryOnly && numberedTitle(title)?.kind === 'requirement' && roleOf(source) === 'acceptance'
    ? level + 1
    : level;
}

/** Labels have no levels. One that names a requirement holds the next; an empty "Criteria:" holds its groups. */
function labelLevel(label: Block, current: Section): number {
  const title = plainText(label.source);
  if (leadingId(title) || numberedTitle(title)?.kind === 'requirement') return NUMBERED_LABEL;
  if (roleOf(title)) return LABEL;
  const isEmptyGroup = current.level === LABEL && current.roleFrom === current && current.blocks.length === 0;
  return isEmptyGroup || current.level === SUB_LABEL ? SUB_LABEL : LABEL;
}

/** Nothing marks where a label's content ends, so it takes one list, table or example. */
function endsLabel(block: Block, section: Section): boolean {
  if (isHeading(section)) return false;
  if (block.type === 'rule') return true;
  const last = section.blocks.at(-1);
  if (!last || section.level === NUMBERED_LABEL) return false;
  if (section.roleFrom === section && (section.role === 'excluded' || section.role === 'background'))
    return block.type !== last.type && !/[:：]$/.test(last.source);
  // A list that came in groups, such as "Backend:", goes on with the next group.
  if (isLeadIn(block) && isLeadIn(section.blocks[0])) return false;
  return block.type === 'paragraph' && (last.type === 'item' || last.type === 'row');
}

const isLeadIn = (block?: Block): boolean => block?.type === 'paragraph' && /^[^*].{0,30}[:：]$/.test(block.source);
