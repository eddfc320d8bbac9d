import { saysNothing } from './candidate.ts';
import { deltaOf } from './dialects/openspec.ts';
import { type Block, withDescendants } from './markdown/blocks.ts';
import { isCriteria, type Section, trailOf, withSubsections } from './markdown/outline.ts';
import { plainText } from './markdown/plain-text.ts';
import { isAboutRules, isAboutWork, numberedKindOf, roleOf } from './vocabulary.ts';

/** Sections that a reader would expect to give an obligation, and of which nothing is accounted for. */
export function unreadSections(sections: Section[], isAccountedFor: (block: Block) => boolean): Section[] {
  return sections.filter(promisesRequirements).filter((section) => {
    const blocks = withDescendants(withSubsections(section).flatMap((part) => part.blocks));
    return !blocks.some(isAccountedFor) && blocks.some(hasContent);
  });
}

/** Its items are requirements or criteria. */
export const isList = (section: Section): boolean =>
  isCriteria(section.role) || (section.role === 'requirements' && deltaOf(section) !== 'renamed');

const hasContent = ({ type, source }: Block): boolean => type !== 'comment' && !saysNothing(plainText(source));

const namesCriteria = (title: string): boolean => isCriteria(roleOf(title, { exactly: true }));

function promisesRequirements(section: Section): boolean {
  const { role, roleFrom, parent, title, blocks, children } = section;
  const hasOwnRole = roleFrom === section;
  if (role === 'inventory' || isCriteria(role)) return hasOwnRole || children.length === 0;
  if (role === 'requirements') return children.length === 0 && !deltaOf(section);
  if (role === 'excluded' && !hasOwnRole)
    return namesCriteria(title) || numberedKindOf(title.replace(/[:：\d].*/, '')) === 'requirement';
  const hasBoxes = blocks.some(({ hasCheckbox }) => hasCheckbox);
  if (role === 'excluded' || role === 'background') return hasBoxes && isCriteria(parent?.role ?? null);
  if (hasBoxes)
    return !trailOf(section).some((part) => isAboutWork(part.title) || /review checklist/i.test(part.title));
  return isAboutRules(title) || (blocks.find(({ columns }) => columns)?.columns?.some(namesCriteria) ?? false);
}
