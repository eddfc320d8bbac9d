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

test('a plan that traces a source id is told which id to write', () => {
  const entry = { obligation_id: 'FR-000', disposition: 'in_scope', planned_paths: ['a.js'], notes: '' };
  const plan = { plan_version: 1, files: { create: ['a.js'], modify: [], delete: [] }, plan_trace: [entry] };
  const { entries } = computeAudit(factsOf({ manifest: manifestOf(1), plan }));
  expect(entries[0].next_step).toBe('In the plan_trace, write OBL-000 in place of FR-000.');
});
