import { expect, test } from 'vitest';
import { computeAudit } from '../../src/core/coverage/conclude.ts';
import { factsOf, manifestOf } from './facts.ts';

test('a spec with no obligations blocks, and is not told to promote them', () => {
  const audit = computeAudit(factsOf({ manifest: { ...manifestOf(0), artifact_type: 'bootstrap' }, plan: null }));
  expect(audit.blocked).toBe(true);
  expect(audit.findings.map(({ code }) => code)).not.toContain('MANIFEST_UNPROMOTED');
});

test('a slip in the scope has no id to be waived by', () => {
  const { findings } = computeAudit(factsOf({ manifest: manifestOf(1), plan: null, signOffs: { only: ['FR-009'] } }));
  const slip = findings.find(({ code }) => code === 'SIGN_OFF_UNMATCHED');
  expect([slip?.severity, slip?.id]).toEqual(['blocking', undefined]);
});

test.each([
  [{}, true],
  [{ 'FR-000': ['mistyped'] }, false],
])('with the links %j and no test found, the branch is "not linked yet": %s', (links, expected) => {
  const facts = factsOf({ manifest: manifestOf(1), plan: null, signOffs: { links } });
  facts.evidence.uncitedTests.push({ name: 'adds', file: null, needs_change: null });
  expect(computeAudit(facts).not_linked).toBe(expected);
});
