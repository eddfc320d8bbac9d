import { expect, test } from 'vitest';
import { parseConfig } from '../../src/core/config/config.ts';

const CLEAN = 'agent: claude\nchecks:\n  test:\n    run: npm test\nlimits: { stage_timeout: 90s }\n';

test.each([
  ['Windows line ends', CLEAN.replaceAll('\n', '\r\n')],
  ['old Mac line ends', CLEAN.replaceAll('\n', '\r')],
  ['a section whose lines are commented out', `${CLEAN}roles:\n  # review: codex\n`],
])('a config with %s means the same as a clean one', (_, text) => {
  expect(parseConfig(text)).toEqual(parseConfig(CLEAN));
});

test.each([
  [CLEAN.replace(': claude', ':\u00a0claude'), /surety\.yaml:1: .*"agent:<U\+00A0>claude"/],
  [CLEAN.replace('claude', 'Claude'), /surety\.yaml:1: agent: .*"claude".*found "Claude"/],
  [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, /surety\.yaml:1: .*"```yaml"/],
  ['agent: { executor: command }', /needs `run`/],
  ['mode: enforce', /:1: unknown key "mode". The nearest valid key is "planning.spec_traceability.mode"/],
  ['report: junit.xml', /nearest valid key is "checks.<name>.report"/],
  ['checks:\n  test: npm test', /:2: checks.test: expected a map of keys such as run, .*found "npm test"/],
  ['checks:\n  test: { report: junit.xml }', /:2: checks.test.run: missing$/],
  ['copy: .env', /:1: copy: expected a list, found ".env"/],
])('the fault in %j is named', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

test('the built-in policy only reports, and every limit is finite', () => {
  const { planning, limits } = parseConfig('');
  expect(planning.spec_traceability).toEqual({
    mode: 'report_only',
    auto_promote: false,
    allow_relabel: false,
    block_on_verification_missing: false,
    evidence: 'paths',
    block_on_missing_trace: true,
    require_manifest_for_new_specs: true,
    allow_legacy_specs_without_manifest: true,
  });
  expect(Object.values(limits).every(Number.isFinite)).toBe(true);
});

test('a misspelt stage is an unknown key, with its line and the nearest stage', () => {
  expect(() => parseConfig('execution:\n  stages:\n    securty: auto\n')).toThrow(
    /surety\.yaml:3: .*unknown key "securty"\. The nearest valid key is "security"/,
  );
});
