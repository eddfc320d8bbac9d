import type { Finding } from '../finding.ts';
import { abridge, count } from '../words.ts';
import { type Candidate, isDoubtfullyWithdrawn, isStated, saysNothing } from './candidate.ts';
import { CLARIFICATION, withoutCode } from './doubts.ts';
import { fingerprint } from './ids.ts';
import type { Obligation } from './manifest.ts';
import { type Block, withDescendants } from './markdown/blocks.ts';
import type { Section } from './markdown/outline.ts';
import { plainText } from './markdown/plain-text.ts';
import { isOtherPrefix, isRequirementPrefix, leadingId } from './source-id.ts';
import { isList, unreadSections } from './unread-sections.ts';
import { isNormative } from './vocabulary.ts';

const MOST_NAMED = 20;

const blocksOf = (section: Section): Block[] => withDescendants(section.blocks);

/** A fence or comment that is never closed hides the rest of the file, and with it any requirement. */
export function hiddenText(sections: Section[], path: string): Finding[] {
  return sections
    .flatMap(({ blocks }) => blocks)
    .filter(({ isUnclosed }) => isUnclosed)
    .map(({ type, line, source }) => ({
      code: type === 'code' ? 'SPEC_UNCLOSED_FENCE' : 'SPEC_UNCLOSED_COMMENT',
      severity: /^(#{2,6}|[-*+]|\d+[.)]) /m.test(source) || isNormative(source) ? 'blocking' : 'note',
      message: `Unclosed ${type === 'code' ? 'code fence' : 'comment'} at line ${line}: the text after it was not read.`,
      path,
      line,
      next_step: 'Close it.',
      requires_human: true,
    }));
}

/** Text that reads like a requirement, or asks a question, and belongs to no obligation. */
export function leftOut(sections: Section[], candidates: Candidate[], path: string): Finding[] {
  const captured = new Set(candidates.flatMap(({ blocks }) => blocks));
  const knownIds = new Set(candidates.map(({ sourceId }) => sourceId));
  const isUnknownId = (source: string, { role }: Section): boolean => {
    const id = leadingId(source);
    if (!id?.isDefinition || knownIds.has(id.id)) return false;
    return isRequirementPrefix(id.prefix) || (role === null && !isOtherPrefix(id.prefix));
  };
  const findings = sections.flatMap((section) =>
    blocksOf(section).flatMap((block): Finding[] => {
      const { type, source, line } = block;
      if (captured.has(block) || type === 'code' || type === 'comment') return [];
      const isOutOfPlace = isUnknownId(source, section) || isPassedOver(block, section);
      if (!isOutOfPlace && (section.role === 'excluded' || !isSuspect(source))) return [];
      const text = plainText(source);
      if (!isOutOfPlace && !isSuspect(withoutCode(text))) return [];
      if (!CLARIFICATION.test(text)) return [notCaptured(text, path, line)];
      const message = `An open question, outside any obligation: "${abridge(text.slice(text.search(CLARIFICATION)), 100)}"`;
      return [{ code: 'SPEC_NEEDS_CLARIFICATION', severity: 'note', message, path, line }];
    }),
  );
  const named = new Set(findings.map(({ line }) => line));
  const isAccountedFor = (block: Block) => captured.has(block) || named.has(block.line);
  const unread = [...unreadSections(sections, isAccountedFor), ...candidates.filter(isDoubtfullyWithdrawn)];
  return firstFew([...unread.map(({ title, line }) => notCaptured(title, path, line)), ...findings], path);
}

const isSuspect = (text: string): boolean => CLARIFICATION.test(text) || isNormative(text);

/** An item in a list of requirements or criteria that was taken for a remark. */
function isPassedOver({ type, source, children }: Block, section: Section): boolean {
  if (type !== 'item' || !isList(section)) return false;
  return children.length === 0 && !leadingId(source) && !saysNothing(plainText(source));
}

/** An inventory replaces extraction, so a requirement added to the text later would otherwise go unseen. */
export function missingFromInventory(candidates: Candidate[], listed: Obligation[], path: string): Finding[] {
  const names = new Set(
    listed.flatMap(({ title, source_id, source_ref }) => [fingerprint(title), source_id, source_ref]),
  );
  const findings = candidates
    .filter((found) => isStated(found) && !names.has(fingerprint(found.title)) && !names.has(found.sourceId ?? ''))
    .map(({ title, line }) => ({
      ...notCaptured(title, path, line),
      next_step: 'Add it to the Obligation Inventory.',
    }));
  return firstFew(findings, path);
}

function notCaptured(text: string, path: string, line: number): Finding {
  return {
    code: 'SPEC_TEXT_NOT_CAPTURED',
    severity: 'note',
    message: `Reads like a requirement, but is not an obligation: "${abridge(text, 100)}"`,
    path,
    line,
    next_step: 'If it is one, list it under a "Requirements" or "Acceptance criteria" heading.',
  };
}

function firstFew(findings: Finding[], path: string): Finding[] {
  findings.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const rest = findings.slice(MOST_NAMED);
  if (rest.length === 0) return findings;
  const message = `${count(rest.length, 'more passage')} from here on ${rest.length === 1 ? 'was' : 'were'} left out too.`;
  return [
    ...findings.slice(0, MOST_NAMED),
    { code: 'SPEC_TEXT_NOT_CAPTURED', severity: 'note', message, path, line: rest[0]?.line },
  ];
}
