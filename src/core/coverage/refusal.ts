import { type ErrorBody, errorBody } from '../errors.ts';
import { type Finding, isBlocking } from '../finding.ts';
import { labelOf } from '../spec/manifest.ts';
import { listSome, shellWord } from '../words.ts';
import type { Audit } from './audit.ts';
import { unmetChecks } from './conclude.ts';

/** Why an audit blocks, or null when it does not. */
export function auditRefusal(audit: Audit): ErrorBody | null {
  if (!audit.blocked) return null;
  const findings = audit.findings.filter(isBlocking);
  const open = audit.entries.filter(({ blocks, awaits_checks }) => blocks && !awaits_checks);
  const checks = unmetChecks(audit);
  const sentences = [
    ...checks.map(({ name }) => `The check "${name}" did not pass.`),
    ...(open.length > 0 ? [`Open: ${listSome(open.map(labelOf))}.`] : []),
    ...findings.slice(0, 3).map(({ message }) => message),
  ];
  const needsPerson = open.some(({ gap }) => !gap) || findings.some(({ requires_human }) => requires_human);
  return errorBody(codeOf(audit, findings), sentences.join(' '), {
    findings,
    next: [
      ...findings.slice(0, 3).flatMap(({ next_step }) => next_step ?? []),
      `surety explain ${shellWord(audit.feature_id)}`,
    ],
    retryable: !needsPerson,
  });
}

function codeOf({ conclusion, entries }: Audit, findings: Finding[]): string {
  if (conclusion === 'failed') return 'CHECK_FAILED';
  const missing = entries.length === 0 || findings.some(({ code }) => code === 'SPEC_MANIFEST_MISSING');
  return missing ? 'SPEC_MANIFEST_MISSING' : 'NOT_VERIFIED';
}
