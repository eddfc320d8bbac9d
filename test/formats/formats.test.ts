import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import sax from 'sax';
import { beforeAll, describe, expect, test } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { auditAnnotations } from '../../src/report/annotations.ts';
import { auditJunit } from '../../src/report/junit.ts';
import { auditSarif } from '../../src/report/sarif.ts';
import { auditChange } from '../../src/runtime/operations/audit.ts';
import { CLI, enterEnvironment } from '../support/project.ts';
import { NODE_TEST, SPEC, specOf } from '../support/scenario.ts';
import { createBranch, workOn } from '../support/work.ts';

const FORMATS = ['text', 'json', 'markdown', 'junit', 'sarif', 'html', 'in-toto', 'github'];
const sarifSchema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const isSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema);

function sarifRun(text: string) {
  const log = JSON.parse(text);
  expect(isSarif(log) || isSarif.errors).toBe(true);
  return log.runs[0];
}

/** Each test case, with its outcome and message. */
function junitCases(xml: string) {
  const cases: any[] = [];
  const parser = sax.parser(true);
  parser.onerror = (error) => expect.fail(error.message);
  parser.onopentag = ({ name, attributes }) => {
    if (name === 'testcase') cases.push({ ...attributes, outcome: 'pass' });
    if (name === 'failure' || name === 'skipped') Object.assign(cases.at(-1), { ...attributes, outcome: name });
  };
  parser.write(xml).close();
  return cases;
}

async function everyFormat(project: any, ...args: string[]) {
  const outputs = FORMATS.flatMap((format) => ['--output', `${format}=../reports/${format}`]);
  const { status, stdout } = await project.surety('audit', ...args, ...outputs);
  const reports = Object.fromEntries(FORMATS.map((format) => [format, project.read(`../reports/${format}`)]));
  return { status, stdout, reports };
}

describe('a branch with a gap', () => {
  const spec = 'specs/my pricing, v2/spec.md';
  const project = createBranch({ files: { [spec]: `\ufeff${specOf(2).replaceAll('\n', '\r\n')}` } });
  let reports: Record<string, string>;
  beforeAll(async () => {
    project.git('rm', '--quiet', SPEC);
    const work = Object.entries(workOn(1)).map(([path, text]) => [path, text?.replace('pricing FR', 'FR')]);
    project.commit(Object.fromEntries(work));
    ({ reports } = await everyFormat(project, spec));
  });

  test.each(['markdown', 'junit', 'sarif', 'in-toto'])('%s on stdout is the file, and exits with 1', async (format) => {
    const { status, stdout } = await project.surety('audit', spec, '--format', format);
    expect([status, stdout]).toEqual([1, reports[format]]);
  });

  test("each format places the gap at the spec's line", () => {
    expect(junitCases(reports.junit).filter(({ outcome }) => outcome === 'failure')).toMatchObject([
      { file: spec, line: '8', name: expect.stringMatching(/^FR-002 /) },
    ]);
    expect(sarifRun(reports.sarif).results.filter(({ level }: any) => level === 'error')).toMatchObject([
      {
        locations: [
          {
            physicalLocation: {
              artifactLocation: { uri: 'specs/my%20pricing%2C%20v2/spec.md' },
              region: { startLine: 8 },
            },
          },
        ],
      },
    ]);
    expect(reports.github).toMatch(/^::error file=specs\/my pricing%2C v2\/spec\.md,line=8,title=.*FR-002 is open::/);
    for (const format of ['text', 'markdown']) expect(reports[format]).toContain('spec.md:8');
    expect(reports.html).toMatch(/"line":8\b/);
  });

  test("in-toto binds the commit, the bytes of the spec's file and the results", () => {
    const sha256 = createHash('sha256')
      .update(readFileSync(join(project.root, spec)))
      .digest('hex');
    expect(JSON.parse(reports['in-toto'])).toMatchObject({
      _type: 'https://in-toto.io/Statement/v1',
      subject: [{ digest: { gitCommit: project.git('rev-parse', 'HEAD') } }],
      predicate: {
        conclusion: 'not_verified',
        snapshot_of: null,
        audits: [
          { spec: [{ name: spec, digest: { sha256 } }], obligations: [{ verdict: 'tested' }, { verdict: 'open' }] },
        ],
      },
    });
  });
});

test('in-toto binds the plan, and tells a snapshot from a commit whatever files the reports go to', async () => {
  const project = createBranch();
  await project.submit(await project.planWith());
  const commit = project.commit(workOn(1, 2));
  const statement = () => {
    execSync(`node '${CLI}' audit ${SPEC} --format in-toto --output sarif=out.sarif > out.json`, {
      cwd: project.root,
      env: project.env,
      stdio: 'pipe',
    });
    return JSON.parse(project.read('out.json'));
  };
  const plan = JSON.stringify(JSON.parse(project.read('.surety/features/pricing/plan.json')));
  expect(statement()).toMatchObject({
    subject: [{ digest: { gitCommit: commit } }],
    predicate: { audits: [{ plan: { digest: { sha256: createHash('sha256').update(plan).digest('hex') } } }] },
  });

  project.write({ 'specs/pricing/tasks.md': '- [x] Done\n' });
  const { subject, predicate } = statement();
  expect([subject[0].name, predicate.snapshot_of]).toEqual(['snapshot of uncommitted work', { gitCommit: commit }]);
  expect(project.git('diff', '--name-only', commit, subject[0].digest.gitCommit)).toBe('specs/pricing/tasks.md');
});

test('a failed check and a blocking finding show in every format', async () => {
  const project = createBranch({ config: { checks: { test: NODE_TEST, style: { run: 'test ! -e src' } } } });
  project.commit({ ...workOn(1), [SPEC]: specOf(1) });
  const { status, stdout, reports } = await everyFormat(project, SPEC);
  expect([status, stdout]).toEqual([1, reports.text]);
  for (const format of FORMATS) {
    expect(reports[format], format).toMatch(/cuts FR-002/);
    expect(reports[format], format).toMatch(/check \W*(quot;)?style|"style","required":true,"result":"fail"/);
  }
  const errors = ['CHECK_FAILED', 'OBLIGATION_CUT'];
  expect(junitCases(reports.junit).flatMap(({ type }) => type ?? [])).toEqual(errors);
  expect(
    sarifRun(reports.sarif).results.flatMap(({ level, ruleId }: any) => (level === 'error' ? ruleId : [])),
  ).toEqual(errors);
});

test.each([
  ['only reported', { mode: 'report_only' }, 'warning'],
  ['advisory', { auto_promote: false, require_manifest_for_new_specs: false }, 'note'],
])('a gap that is %s is neither an error nor a pass', async (_, policy, level) => {
  const project = createBranch({ policy });
  project.commit(workOn(1));
  const { status, reports } = await everyFormat(project, SPEC);
  expect([status, reports.github.includes('::error')]).toEqual([0, false]);
  expect(junitCases(reports.junit).slice(0, 2)).toMatchObject([{ outcome: 'pass' }, { outcome: 'skipped' }]);
  expect(sarifRun(reports.sarif).results.at(-1)).toMatchObject({ ruleId: 'PLANNING_GAP', level });
});

test('every format holds a change with no spec, and one with several', async () => {
  const project = createBranch({ files: { 'specs/cart.md': specOf(1, 'cart') } });
  project.commit({ 'a.js': '1;\n' });
  const none = (await everyFormat(project)).reports;
  for (const format of FORMATS) expect(none[format], format).toContain('Nothing was audited');
  expect([junitCases(none.junit)[0].outcome, sarifRun(none.sarif).results]).toEqual(['skipped', []]);

  project.commit(workOn(1), 'Work\n\nSpec: pricing\nSpec: cart');
  const several = (await everyFormat(project)).reports;
  for (const format of FORMATS) expect(several[format], format).toMatch(/pricing.*cart/s);
});

test('a wrong format is refused before any test runs', async () => {
  const project = createBranch();
  for (const args of [
    ['--format', 'pdf'],
    ['--output', 'junit'],
    ['--output', 'junit=specs'],
    ['--format', 'sarif'],
  ]) {
    expect(await project.json('audit', SPEC, ...args)).toMatchObject({ status: 2, error: { code: 'USAGE' } });
  }
  const { stdout } = await project.surety('audit', 'absent.md', '--format', 'json');
  expect([JSON.parse(stdout).error.code, project.has('.surety')]).toEqual(['SPEC_NOT_FOUND', false]);
});

describe('text from a spec, a test or an agent', () => {
  const TEXT = '<a b="c">&]]> \0\x1b\ud800\uffff😀 {0} [x](1) \\[y](2) 100%0A\r\n::error::forged';
  let change: any;
  beforeAll(async () => {
    const project = createBranch();
    const leave = enterEnvironment(project);
    change = (await auditChange({ cwd: project.root, spec: SPEC }).finally(leave)).data;
    Object.assign(change.audits[0].entries[0], { title: 'Title', reason: TEXT, next_step: null, source_id: 'a:b,c' });
  });

  test('stays text in JUnit', () => {
    expect(junitCases(auditJunit(change))[0].message).toBe(
      'a:b,c: Title\n<a b="c">&]]> 😀 {0} [x](1) \\[y](2) 100%0A\n::error::forged',
    );
  });

  test.skipIf(!findProgram('xmllint'))('gives XML that xmllint accepts', () => {
    const args = ['--xpath', 'string(//failure)', '-'];
    expect(execFileSync('xmllint', args, { input: auditJunit(change), encoding: 'utf8' })).toContain('<a b="c">&]]>');
  });

  test('makes no placeholder or link in SARIF', () => {
    const { text } = sarifRun(auditSarif(change)).results.find(({ ruleId }: any) => ruleId === 'PLANNING_GAP').message;
    expect(text).toContain(String.raw`{{0}} \[x\](1) \\\[y\](2)`);
  });

  test('makes no workflow command', () => {
    const lines = auditAnnotations(change).trimEnd().split(/\r|\n/);
    expect(lines.find((line) => line.includes('forged'))).toMatch(
      /^::error file=[^,]+,line=7,title=pricing a%3Ab%2Cc is open::.*100%250A%0A::error::forged$/,
    );
  });

  test('gives no more annotations than GitHub shows, and counts the rest', () => {
    const [audit] = change.audits;
    const many = { ...change, audits: [{ ...audit, checks: [], entries: Array(30).fill(audit.entries[1]) }] };
    const errors = auditAnnotations(many).match(/^::error .*/gm) ?? [];
    expect([errors.length, errors.at(-1)]).toEqual([10, expect.stringContaining('21 more')]);
  });
});
