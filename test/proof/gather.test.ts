import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import {
  addsOne,
  type Branch,
  DISCOUNT,
  doubles,
  feature,
  oldTests,
  SHIPPING,
  TOTAL,
} from '../../bench/catch/cases/case.ts';
import { javascript as kit } from '../../bench/catch/kits/script.ts';
import { setUp } from '../../bench/catch/play.ts';
import { parseConfig } from '../../src/core/config/config.ts';
import { changesBetween } from '../../src/git/changes.ts';
import { openRepository } from '../../src/git/repository.ts';
import { gatherEvidence } from '../../src/runtime/evidence/gather.ts';
import type { EvidenceRequest } from '../../src/runtime/evidence/request.ts';
import { enterEnvironment } from '../support/project.ts';
import { obligation } from './support.ts';

let leave = () => {};
afterEach(() => leave());

async function prepare(branch: Branch) {
  const project = setUp({ kit, branch });
  leave = enterEnvironment(project);
  const repo = await openRepository(project.root);
  const [base, head] = ['main', 'HEAD'].map((ref) => project.git('rev-parse', ref));
  const subjects = ['FR-001', 'FR-002'].map((id) => ({
    obligation: obligation(id),
    kind: 'change' as const,
    wanted: true,
    links: [],
    plannedTestPaths: [],
    inBase: false,
    sourceIdReused: false,
  }));
  const changes = (await changesBetween(repo, base, head)).filter(({ path }) => !path.startsWith('specs/'));
  const config = parseConfig(project.read('surety.yaml'));
  const request = {
    repo,
    config,
    featureId: 'pricing',
    base,
    head,
    changes,
    subjects,
    logDir: join(project.top, 'logs'),
  };
  return async (more: Partial<EvidenceRequest> = {}) => {
    const evidence = await gatherEvidence({
      ...request,
      level: 'proof',
      proposedChecks: [],
      focused: false,
      reproduction: false,
      ...more,
    });
    return {
      ...evidence,
      verdicts: [...evidence.proofs.values()].map(({ proof }) => proof),
      made: evidence.runs.map(({ run }) => run),
    };
  };
}

const withOldTestRenamed = { ...feature(kit), ...oldTests(kit, [{ ...addsOne(kit), name: 'adds a fee' }]) };

test('each level of evidence makes only the runs that it needs, and reuses what it has', async () => {
  const gather = await prepare({ change: withOldTestRenamed });
  expect(await gather({ level: 'paths' })).toMatchObject({ made: ['head'], verdicts: ['passed', 'passed'] });
  expect(await gather({ level: 'tests' })).toMatchObject({
    made: ['head', 'old_tests'],
    verdicts: ['passed', 'passed'],
  });
  const { runs, verdicts } = await gather();
  expect(verdicts).toEqual(['proven', 'proven']);
  expect(runs.map(({ run, reused }) => `${run} ${reused}`)).toEqual([
    'head true',
    'old_tests true',
    'without false',
    'hollow false',
  ]);
});

test('a failure is not reused', async () => {
  const gather = await prepare({ change: feature(kit, [{ name: 'discount', returns: 'n' }]) });
  await gather({ level: 'paths' });
  const { runs, checks, verdicts } = await gather({ level: 'paths' });
  expect(runs).toMatchObject([{ run: 'head', reused: false }]);
  expect(checks).toMatchObject([
    { result: 'fail', failed_tests: [{ name: 'FR-002 doubles', file: 'test/pricing.test.js' }] },
  ]);
  expect(verdicts).toEqual(['passed', 'failing']);
});

test('tests that do not load are not taken for missing ones', async () => {
  const gather = await prepare({ change: { ...feature(kit), 'test/pricing.test.js': 'syntax error' } });
  const { proofs } = await gather();
  expect([...proofs.values()][0]).toMatchObject({
    proof: 'untested',
    cause: expect.stringContaining('the tests of test/pricing.test.js could not start'),
  });
});

test('a check that was stopped throws, and leaves no result behind', async () => {
  const gather = await prepare({ change: feature(kit), check: { run: `sleep 1; ${kit.check.run}` } });
  await expect(gather({ signal: AbortSignal.timeout(500) })).rejects.toThrow();
  expect((await gather({ level: 'paths' })).runs).toMatchObject([{ reused: false }]);
});

test('a focused round runs only the tests that matter, unless the whole result is known', async () => {
  const gather = await prepare({ change: feature(kit) });
  expect(await gather({ focused: true })).toMatchObject({
    checks: [{ focused: true, executed: 2 }],
    verdicts: ['proven', 'proven'],
  });
  expect((await gather()).checks).toMatchObject([{ focused: false, executed: 3 }]);
  expect((await gather({ focused: true })).checks).toMatchObject([{ focused: false, executed: 3 }]);
});

test("an agent's check is required, and one that the base fails alike is inherited", async () => {
  const gather = await prepare({ base: [{ 'lint.sh': 'echo "3 problems"; exit 1\n' }], change: feature(kit) });
  const proposedChecks = [
    { name: 'lint', argv: ['sh', 'lint.sh'] },
    { name: 'tidy', argv: ['sh', '-c', 'ls test; exit 1'] },
  ];
  const { checks, findings } = await gather({ proposedChecks });
  expect(checks.slice(1)).toMatchObject([
    { name: 'lint', required: true, result: 'fail', inherited: true },
    { name: 'tidy', result: 'fail', inherited: false },
  ]);
  expect(findings).toMatchObject([{ code: 'INHERITED_FAILURE', subject: 'lint', requires_human: true }]);
});

test.each([
  ['a test that fails on the base', doubles(kit), true],
  ['a test that passes on the base', addsOne(kit), false],
])('%s says whether the fault is reproduced', async (_, added, expected) => {
  const change = { ...kit.source('pricing', [TOTAL, SHIPPING, DISCOUNT]), ...kit.tests('pricing', [added]) };
  for (const report of [kit.check.report, undefined]) {
    const gather = await prepare({ change });
    const config = parseConfig(JSON.stringify({ checks: { test: { run: kit.check.run, report } } }));
    expect((await gather({ config, level: 'paths', reproduction: true })).reproduces).toBe(expected);
    leave();
  }
});

test('a test inside a Rust source file gives an honest depends, and an altered one a reservation', async () => {
  const source = (...tests: string[]) =>
    `pub fn f() {}\n#[cfg(test)]\nmod tests {\n${tests.map((test) => `#[test]\nfn ${test}\n`).join('')}}\n`;
  const report =
    '<testsuites><testsuite name="shop"><testcase name="tests::fr_001_ships" classname="shop"/></testsuite></testsuites>';
  const gather = await prepare({
    base: [{ 'src/lib.rs': source('old() { assert!(true); }'), 'report.txt': report }],
    check: { run: 'cp report.txt junit.xml', focus: undefined },
    change: { 'src/lib.rs': source('fr_001_ships() { assert_eq!(f(), ()); }') },
  });
  const { proofs, findings, made } = await gather();
  expect(proofs.get('OBL-for-FR-001')).toMatchObject({
    proof: 'depends',
    cause: expect.stringContaining('lives in src/lib.rs with the code'),
  });
  expect(findings).toMatchObject([{ code: 'OLD_TEST_INLINE', severity: 'reservation' }]);
  expect(made).toEqual(['head']);
});
