import type { Audit, AuditEntry, Verdict } from '../core/coverage/audit.ts';
import type { ChangeAudit } from '../core/coverage/change-audit.ts';
import { unmetChecks } from '../core/coverage/conclude.ts';
import { labelOf } from '../core/spec/manifest.ts';
import { abridge } from '../core/words.ts';
import { checkProblem, findingProblems, gapProblem, type Problem } from './problems.ts';
import { placeOf } from './text/layout.ts';
import { needsAttention } from './verdicts.ts';

interface Case {
  name: string;
  place?: Problem['place'];
  failure?: Problem;
  /** Why it is neither a pass nor a failure. */
  skipped?: string;
}

const HAS_EVIDENCE = new Set<Verdict>(['proven', 'held', 'tested', 'built', 'preserved']);
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\n': '&#10;' };

/** XML 1.0 has no way to write most control characters, half a surrogate pair, U+FFFE or U+FFFF. */
const xml = (text: string) => text.replace(/[&<>"]|(?!\t)[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (mark) => ENTITIES[mark] ?? '');

/** A gap that does not block is skipped, so that it neither fails the job nor counts as a pass. */
const caseFor = (name: string, problem: Problem): Case =>
  problem.level === 'error'
    ? { name, place: problem.place, failure: problem }
    : { name, place: problem.place, skipped: problem.message };

function obligationCase(audit: Audit, entry: AuditEntry): Case {
  const name = `${labelOf(entry)} ${abridge(entry.title, 200)}`;
  if (needsAttention(entry)) return caseFor(name, gapProblem(audit, entry));
  if (HAS_EVIDENCE.has(entry.verdict)) return { name, place: entry.source };
  return { name, place: entry.source, skipped: [entry.verdict, entry.reason].filter(Boolean).join(': ') };
}

function casesOf(audit: Audit): Case[] {
  const unmet = new Set(unmetChecks(audit));
  return [
    ...audit.entries.map((entry) => obligationCase(audit, entry)),
    ...audit.checks.map((check): Case => {
      const name = `check ${check.name}`;
      if (unmet.has(check)) return caseFor(name, checkProblem(audit, check));
      return check.result === 'pass' ? { name } : { name, skipped: check.cause };
    }),
    ...findingProblems(audit, audit.findings).map((problem) => caseFor(problem.title, problem)),
  ];
}

function caseXml(suite: string, { name, place, failure, skipped }: Case): string {
  const where = place ? ` file="${xml(place.path)}" line="${place.line}"` : '';
  const open = `    <testcase classname="${suite}" name="${xml(name)}"${where}`;
  if (skipped !== undefined) return `${open}><skipped message="${xml(skipped)}"/></testcase>\n`;
  if (!failure) return `${open}/>\n`;
  const message = xml(failure.message);
  const detail = place ? `${message}\n${xml(placeOf(place))}` : message;
  return `${open}><failure type="${xml(failure.rule)}" message="${message}">${detail}</failure></testcase>\n`;
}

function countsOf(cases: Case[]): string {
  const failures = cases.filter(({ failure }) => failure).length;
  const skipped = cases.filter(({ skipped }) => skipped !== undefined).length;
  return `tests="${cases.length}" failures="${failures}" errors="0" skipped="${skipped}"`;
}

function noSpecCase({ findings }: ChangeAudit): Case {
  const [problem] = findingProblems(null, findings);
  return problem
    ? caseFor('spec', problem)
    : { name: 'spec', skipped: findings.map(({ message }) => message).join(' ') };
}

/** A suite for each spec, with a case for each obligation, check and finding. */
export function auditJunit(change: ChangeAudit): string {
  const suites =
    change.audits.length > 0
      ? change.audits.map((audit) => ({ name: xml(audit.feature_id), cases: casesOf(audit), of: audit }))
      : [{ name: 'surety', cases: [noSpecCase(change)], of: change }];
  const body = suites.map(
    ({ name, cases, of }) =>
      `  <testsuite name="${name}" ${countsOf(cases)}>
    <properties><property name="conclusion" value="${of.conclusion}"/><property name="head_sha" value="${of.head_sha}"/></properties>
${cases.map((each) => caseXml(name, each)).join('')}  </testsuite>\n`,
  );
  const counts = countsOf(suites.flatMap(({ cases }) => cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="surety" ${counts}>\n${body.join('')}</testsuites>\n`;
}
