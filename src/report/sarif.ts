import packageFile from '../../package.json' with { type: 'json' };
import { unique } from '../core/collections.ts';
import type { ChangeAudit } from '../core/coverage/change-audit.ts';
import { inWords } from '../core/words.ts';
import { notesOf, type Problem, problemsOf } from './problems.ts';
import { printable } from './text/layout.ts';

const RULES: Record<string, string> = {
  PLANNING_GAP: 'Nothing plans for this requirement or cites it',
  IMPLEMENTATION_GAP: 'This requirement is not built',
  VERIFICATION_GAP: 'No test proves this requirement',
  SIGN_OFF_MISSING: 'This requirement awaits a sign-off',
  CHECK_FAILED: 'A required check failed',
  CHECK_UNVERIFIED: 'A required check gave no result',
};

/** In a SARIF message, braces mark a placeholder and square brackets a link. */
const messageOf = (text: string) => ({
  text: printable(text).replace(/[{}]|\\(?=\\*[[\]])|[[\]]/g, (mark) => ('{}'.includes(mark) ? mark : '\\') + mark),
});

const uriOf = (path: string) => path.split('/').map(encodeURIComponent).join('/');

function resultOf({ rule, level, message, place, key }: Problem) {
  const physicalLocation = place && {
    artifactLocation: { uri: uriOf(place.path), uriBaseId: '%SRCROOT%' },
    region: { startLine: Math.max(1, place.line) },
  };
  return {
    ruleId: rule,
    level,
    message: messageOf(message),
    locations: physicalLocation ? [{ physicalLocation }] : undefined,
    partialFingerprints: { 'surety/v1': key },
  };
}

/** SARIF 2.1.0. Notes are notifications, so that a verified change raises no alert. */
export function auditSarif(change: ChangeAudit): string {
  const problems = problemsOf(change);
  const rules = unique(problems.map(({ rule }) => rule)).map((id) => ({
    id,
    shortDescription: { text: RULES[id] ?? id[0] + inWords(id.slice(1)).toLowerCase() },
  }));
  const notifications = notesOf(change).map(({ code, message }) => ({
    descriptor: { id: code },
    level: 'note',
    message: messageOf(message),
  }));
  const { conclusion, base_sha, head_sha } = change;
  const run = {
    tool: { driver: { name: 'Surety', semanticVersion: packageFile.version, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    results: problems.map(resultOf),
    properties: { conclusion, base_sha, head_sha },
  };
  const $schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return `${JSON.stringify({ $schema, version: '2.1.0', runs: [run] })}\n`;
}
