import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { draftLinks, link } from '../../src/runtime/operations/link.ts';
import { enterEnvironment } from '../support/project.ts';
import { SPEC } from '../support/scenario.ts';
import { SIGN_OFFS, SOURCE, TEST } from '../support/work.ts';
import { finishedBranch, HEADER } from './support.ts';

const linksIn = (project: { read(path: string): string }) => parse(project.read(SIGN_OFFS)).links;

test('a finished branch goes from "not linked yet" to verified, and a wrong link is caught on the way (surety DEL-03)', async () => {
  const project = finishedBranch({
    agent: () => ({ status: 'LINKED', links: { 'FR-001': ['gives one'], 'FR-002': ['exists'] } }),
  });
  const first = await project.surety('audit', SPEC);
  expect(first.stdout).toContain('not linked yet');
  expect(first.stdout).toContain(`Next: surety link ${SPEC}`);

  expect((await project.surety('link', SPEC)).stdout).toContain(`Saved links for 2 obligations in ${SIGN_OFFS}`);
  const second = await project.audit();
  expect(second.entries.map(({ proof }: any) => proof)).toEqual(['proven', 'unaffected']);
  expect(second.status).toBe(1);

  await project.surety('link', SPEC, 'FR-002', 'gives two', '--replace');
  expect(await project.audit()).toMatchObject({ status: 0, conclusion: 'verified' });
  expect(linksIn(project)).toEqual({ 'FR-001': ['gives one'], 'FR-002': ['gives two'] });
  expect(project.git('status', '--porcelain')).toBe(`?? ${SIGN_OFFS}`);
});

describe('with an agent', () => {
  test('it is asked only about what lacks a test, and what it makes up is dropped by name', async () => {
    const project = finishedBranch({
      agent: ({ context }) => ({
        status: 'LINKED',
        links: [
          { obligation_id: context.obligation_ids[0], tests: ['second > gives two', 'imagined'] },
          { obligation_id: 'FR-099', tests: ['exists'] },
        ],
      }),
    });
    await project.surety('link', SPEC, 'FR-001', 'gives one');
    const { status, data } = await project.json('link', SPEC);
    expect(status).toBe(0);
    expect(data.dropped.map(({ subject }: any) => subject).sort()).toEqual(['FR-099', 'imagined']);
    expect(linksIn(project)).toEqual({ 'FR-001': ['gives one'], 'FR-002': ['second > gives two'] });
    const [call] = project.calls();
    expect(call).toMatchObject({ stage: 'link', obligation_ids: [expect.any(String)] });
    expect(call.tests[0]).toMatchObject({ link: 'second > gives two', file: TEST, needs_change: true });

    expect((await project.surety('link', SPEC)).stdout).toContain('No obligation lacks a test.');
    expect(project.calls()).toHaveLength(1);
  });

  test('it sees uncommitted work in a checkout of its own, and neither its edits nor its sign-offs are kept', async () => {
    const project = finishedBranch({
      agent: ({ fs, write }) => {
        write({ 'src/pricing.js': 'broken' });
        return { status: 'LINKED', links: { 'FR-001': fs.readFileSync('hint', 'utf8') }, waivers: { 'FR-002': {} } };
      },
    });
    project.write({ hint: 'gives one' });
    expect((await project.json('link', SPEC)).data.unlinked).toEqual(['FR-002']);
    expect(parse(project.read(SIGN_OFFS))).toEqual({ links: { 'FR-001': ['gives one'] } });
    expect(project.read(SOURCE)).toContain('return 1');
    expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  });

  test('one that fails is reported, and nothing is written', async () => {
    const project = finishedBranch({ agent: () => process.exit(3) });
    expect(await project.json('link', SPEC)).toMatchObject({ status: 1, error: { code: 'AGENT_FAILED' } });
    expect(project.has(SIGN_OFFS)).toBe(false);
  });
});

describe('with no agent', () => {
  const withoutAgent = () => finishedBranch({ config: { agent: undefined } });

  test('off a terminal it says how to link directly', async () => {
    const { status, stderr } = await withoutAgent().surety('link', SPEC);
    expect(status).toBe(2);
    expect(stderr).toContain(`Next: surety link ${SPEC} FR-001 "`);
  });

  test('a person picks from a list in which namesakes are told apart, and useful tests come first', async () => {
    const project = withoutAgent();
    project.write({ 'test/other.test.js': `${HEADER}test('gives one', () => assert.ok(true));\n` });
    onTestFinished(enterEnvironment(project));
    const { data } = await draftLinks({
      cwd: project.root,
      spec: SPEC,
      pick: async ({ obligations, tests }) =>
        obligations.map(({ obligation_id }, index) => ({ obligation_id, tests: [tests[index].link] })),
    });
    expect(data.links).toEqual({ 'FR-001': [`${TEST} > gives one`], 'FR-002': ['second > gives two'] });
    expect((await project.audit()).verdicts).toEqual(['proven', 'proven']);
  });
});

describe('directly', () => {
  test.each([
    [['FR-009', 'gives one'], 'OBLIGATION_UNKNOWN', 'FR-009'],
    [['FR-001', 'gives one', 'gives on'], 'TEST_UNKNOWN', '"gives on" to link to FR-001. The nearest is "gives one"'],
    [['FR-001', SOURCE], 'TEST_UNKNOWN', 'surety kind pricing artifact FR-001'],
    [['FR-001', 'test/missing.test.js'], 'TEST_UNKNOWN', 'test/missing.test.js'],
    [['FR-001', ''], 'TEST_UNKNOWN', '""'],
    [['FR-001'], 'USAGE', 'at least one test'],
  ])('%j is refused whole', async (args, code, message) => {
    const project = finishedBranch();
    const { status, error } = await project.json('link', SPEC, ...args);
    expect({ status, ...error }).toMatchObject({ status: 2, code, message: expect.stringContaining(message) });
    expect(project.has(SIGN_OFFS)).toBe(false);
  });

  test('comments and sign-offs stay, and a second time changes nothing', async () => {
    const project = finishedBranch();
    const others = 'kinds:\n  FR-002: preserve # agreed\n';
    project.write({
      [SIGN_OFFS]: `# Ours\nlinks:\n  FR-001:\n    - exists # weak\n  FR-002: exists # also weak\n${others}`,
    });
    await project.surety('link', SPEC, 'fr-001..fr-002', 'gives one');
    const text = project.read(SIGN_OFFS);
    expect(text).toBe(
      `# Ours\nlinks:\n  FR-001:\n    - exists # weak\n    - gives one\n  FR-002:\n    - exists # also weak\n    - gives one\n${others}`,
    );
    await project.surety('link', SPEC, 'FR-001', 'gives one');
    expect(project.read(SIGN_OFFS)).toBe(text);
    expect((await project.audit()).codes).toContain('SIGN_OFFS_UNTRUSTED');
  });

  test('the template of a name links the tests that are made from it', async () => {
    const project = finishedBranch();
    project.write({
      'test/table.test.js': `${HEADER}for (const n of [1]) test(\`row \${n}\`, () => assert.equal(code.f1(), n));\n`,
    });
    await project.surety('link', SPEC, 'FR-001', `row \${n}`);
    const { data } = await project.json('audit', SPEC);
    expect(data.entries[0]).toMatchObject({ proof: 'proven', tests: [{ name: 'row 1' }] });
  });

  test('a suite, a file from another folder, a name made at run time and a document can be linked at once', async () => {
    const project = finishedBranch();
    project.write({
      'test/table.test.js': `${HEADER}for (const n of [1]) test(\`row \${n}\`, () => assert.equal(code.f1(), n));\n`,
      'docs/prices.md': 'Prices',
      [SIGN_OFFS]: 'kinds: { FR-002: artifact }\n',
    });
    onTestFinished(enterEnvironment(project));
    const from = { cwd: `${project.root}/test`, spec: `../${SPEC}` };
    const tests = ['second', './pricing.test.js', 'test/table.test.js > row 1'];
    await Promise.all(tests.map((each) => link({ ...from, links: { 'FR-001': each } })));
    await link({ ...from, links: { 'FR-002': 'docs/prices.md' } });
    expect(linksIn(project)['FR-001'].sort()).toEqual(['second', TEST, 'test/table.test.js > row 1']);
    expect(linksIn(project)['FR-002']).toEqual(['docs/prices.md']);
  });
});
