// Every scenario runs on the local driver and on a fleet. The features of all of them share one origin, so their ids differ.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { identify } from '../../src/process/identity.ts';
import { createScenario, type Scenario, type ScenarioOptions, specOf, until } from '../support/scenario.ts';

type Surety = (...args: string[]) => Promise<{ status: number | null; stdout: string; stderr: string }>;

interface Stage {
  project: Scenario;
  /** Starts a command on the driver under test. */
  started: Scenario['start'];
  /** Runs one, and adds its output to the transcript. */
  surety: Surety;
  /** Likewise, for the first feature of a `--json` answer. */
  feature: (...args: string[]) => Promise<any>;
  /** Lets an agent that waits for `gate` go on. */
  open: () => void;
}

export interface Play extends ScenarioOptions {
  name: string;
  act(stage: Stage): Promise<void>;
}

const specs = (...ids: string[]) => Object.fromEntries(ids.map((id) => [`specs/${id}/spec.md`, specOf(2, id)]));

export const SCENARIOS: Play[] = [
  {
    name: 'a clean run is verified, is left alone by a second run, and merges',
    files: specs('clean'),
    policy: { evidence: 'proof' },
    async act({ project, surety, feature }) {
      expect((await surety('run', 'specs/clean')).status).toBe(0);
      const { head_sha, conclusion } = await feature('run', 'specs/clean');
      expect([conclusion, head_sha]).toEqual(['verified', project.git('rev-parse', 'surety/clean')]);
      expect(project.stages()).toEqual(['plan', 'implement', 'review']);
      for (const name of ['spec.md', 'spec.manifest.verified.json', 'plan.json', 'coverage-audit.json', 'state.md'])
        expect(project.has(`.surety/features/clean/${name}`), name).toBe(true);
      await surety('status', 'clean');
      await surety('explain', 'clean', 'FR-002');

      expect((await surety('merge', 'clean')).status).toBe(0);
      expect(project.has('src/clean.js')).toBe(true);
      expect((await feature('status', 'clean')).outcome).toBe('merged');
    },
  },
  {
    name: 'half of the work is caught, and sent back through the planner',
    files: specs('half'),
    agent: ({ stage, build }) => (stage === 'implement' ? (build(['FR-001']) ?? {}) : undefined),
    async act({ project, surety }) {
      const { status, stderr } = await surety('run', 'specs/half');
      expect(status).toBe(0);
      expect(stderr).toMatch(/^half {2}✗ FR-002/m);
      expect(stderr).toMatch(/^\[[\w .]+\] half {2}running qa/m);
      expect(project.stages()).toEqual(['plan', 'implement', 'plan', 'qa', 'review']);
    },
  },
  {
    name: 'a gap that stays stops for a person, whose waiver lets the resumed run end',
    files: specs('gap'),
    agent: ({ stage, build }) => (stage === 'implement' || stage === 'qa' ? (build(['FR-001']) ?? {}) : undefined),
    async act({ surety, feature }) {
      expect((await surety('run', 'specs/gap')).status).toBe(1);
      expect(await feature('status', 'gap')).toMatchObject({ outcome: 'needs_human', conclusion: 'not_verified' });
      expect((await surety('merge', 'gap')).status).toBe(1);
      await surety('waive', 'gap', 'FR-002', '--reason', 'Next quarter');
      expect(await feature('resume', 'gap')).toMatchObject({
        outcome: 'ready',
        conclusion: 'verified_with_reservations',
      });
    },
  },
  {
    name: 'a waiver reaches a run that is under way',
    files: specs('live'),
    agent: async ({ stage, build, fs, data }) => {
      if (stage !== 'implement') return;
      while (!fs.existsSync(data.gate)) await new Promise((wake) => setTimeout(wake, 50));
      return build(['FR-001']) ?? {};
    },
    async act({ project, surety, feature, open }) {
      const run = feature('run', 'specs/live');
      await until(() => project.stages().includes('implement'));
      expect(await feature('status', 'live')).toMatchObject({ outcome: 'running', stage: 'implement' });
      await surety('waive', 'live', 'FR-002', '--reason', 'Not now');
      open();
      expect(await run).toMatchObject({ outcome: 'ready', conclusion: 'verified_with_reservations' });
      expect(project.stages()).toEqual(['plan', 'implement', 'review']);
    },
  },
  {
    name: "an agent's question stops the run, and the answer reaches the stage that asked",
    files: specs('ask'),
    agent: ({ stage, turn }) => (stage === 'implement' && turn === 1 ? { questions: ['Which currency?'] } : undefined),
    async act({ project, surety, feature }) {
      expect((await surety('run', 'specs/ask')).stdout).toContain('Which currency?');
      expect((await feature('answer', 'ask', 'Euros')).outcome).toBe('ready');
      expect(project.calls()[2].answers).toEqual([{ questions: ['Which currency?'], answer: 'Euros' }]);
    },
  },
  {
    name: 'a stop ends the agent and keeps its work, from which a resume goes on',
    files: specs('halt'),
    agent: async ({ stage, turn, build, fs, data }) => {
      if (stage !== 'implement') return;
      if (turn > 1) return {};
      build();
      fs.writeFileSync(data.gate, '');
      await new Promise((wake) => setTimeout(wake, 200_000));
    },
    async act({ project, started, surety, feature }) {
      const run = started('run', 'specs/halt').done;
      await until(() => existsSync(join(project.top, 'gate')));
      expect((await feature('stop', 'halt')).outcome).toBe('interrupted');
      expect((await run).status).toBe(1);
      expect(identify(project.calls()[1].pid)).toBeNull();
      expect(project.git('show', 'surety/halt:src/halt.js')).toContain('return 2');
      expect((await surety('resume', 'halt')).status).toBe(0);
    },
  },
  {
    name: 'a blocking review finding is resolved and reviewed again',
    files: specs('fault'),
    agent: ({ stage, fs }) => {
      if (stage === 'resolve') fs.appendFileSync('src/fault.js', '// Rounded.\n');
      if (stage !== 'review') return;
      return {
        status: 'CHANGES_REQUESTED',
        findings: [{ title: 'Rounding', severity: 'high', blocks_approval: true }],
      };
    },
    async act({ project, surety }) {
      expect((await surety('run', 'specs/fault')).status).toBe(0);
      expect(project.stages()).toEqual(['plan', 'implement', 'review', 'resolve', 'rereview']);
      expect(project.calls()[3].findings[0].title).toBe('Rounding');
    },
  },
  {
    name: 'a rate limit is waited out',
    files: specs('slow'),
    agent: ({ stage, turn, fs }) => {
      if (stage !== 'plan' || turn > 1) return;
      fs.writeFileSync(process.env.SURETY_RESULT, JSON.stringify({ reset_at: new Date(Date.now() + 1500) }));
      process.exit(75);
    },
    async act({ project, surety }) {
      const { status, stderr } = await surety('run', 'specs/slow');
      expect([status, project.stages()]).toEqual([0, ['plan', 'plan', 'implement', 'review']]);
      expect(stderr).toContain('paused until');
    },
  },
  {
    name: 'plans that share a file are built one on top of the other',
    files: {
      'shared/one/spec.md': specOf(1, 'one'),
      'shared/two/spec.md': specOf(1, 'two'),
      'NOTES.txt': 'start\n',
    },
    agent: async ({ stage, context, plan, fs, data }) => {
      const id = context.feature_id;
      const waitFor = async (file: string) => {
        while (!fs.existsSync(file)) await new Promise((wake) => setTimeout(wake, 50));
      };
      if (stage === 'plan') {
        if (id === 'two') await waitFor(`${data.gate}.building`);
        return { plan: plan({ files: { ...plan().files, modify: ['NOTES.txt'] } }) };
      }
      if (stage !== 'implement') return;
      fs.writeFileSync(`${data.gate}.building`, '');
      await waitFor(data.gate);
      fs.appendFileSync('NOTES.txt', `${id}\n`);
    },
    async act({ project, started, surety, open }) {
      const run = started('run', 'shared');
      await until(() => run.output.stderr.includes('waiting for one, whose plan shares a file'));
      open();
      expect((await run.done).status).toBe(0);
      expect((await surety('run', 'shared')).stdout).toContain('Built on top of one.');
      expect(project.git('show', 'surety/two:NOTES.txt')).toBe('start\none\ntwo');
      expect((await surety('merge', 'two', 'one')).status).toBe(0);
    },
  },
  {
    name: 'a feature waits for those that it depends on, and stops when one is not ready',
    files: {
      'chain/after/spec.md': `---\ndepends_on: [before]\n---\n${specOf(1, 'after')}`,
      'chain/before/spec.md': specOf(1, 'before'),
      'chain/blocked/spec.md': `---\ndepends_on: [broken]\n---\n${specOf(1, 'blocked')}`,
      'chain/broken/spec.md': specOf(1, 'broken'),
    },
    agent: ({ context }) => (context.feature_id === 'broken' ? { questions: ['Why?'] } : undefined),
    async act({ project, surety, feature }) {
      expect((await surety('run', 'chain')).status).toBe(1);
      expect(await feature('status', 'after')).toMatchObject({ outcome: 'ready', built_on: ['before'] });
      expect((await feature('status', 'blocked')).stop_reason).toBe('dependency_not_ready');
      expect(project.git('show', 'surety/after:src/before.js')).toContain('return 1');
    },
  },
  {
    name: 'a dependency that was squashed into the base by hand counts as merged',
    files: {
      ...specs('first'),
      'specs/second/spec.md': `---\ndepends_on: [first]\n---\n${specOf(1, 'second')}`,
    },
    async act({ project, surety, feature }) {
      await surety('run', 'specs/first');
      project.git('merge', '--squash', 'surety/first');
      project.commit();
      expect((await feature('run', 'specs/first')).outcome).toBe('merged');
      project.commit({ 'later.txt': 'x\n' });
      expect(await feature('run', 'specs/second')).toMatchObject({ outcome: 'ready', built_on: [] });
    },
  },
  {
    name: "a merge that conflicts is refused, and a resume brings in the base's new commit and a person's",
    files: specs('moved'),
    async act({ project, surety, feature }) {
      await surety('run', 'specs/moved');
      project.commit({ 'src/moved.js': 'exports.other = 1;\n' });
      expect((await surety('merge', 'moved')).status).toBe(1);
      project.git('switch', '--quiet', 'surety/moved');
      project.commit({ 'test/moved.test.js': `${project.read('test/moved.test.js')}// Mine.\n` });
      project.git('switch', '--quiet', 'main');
      expect((await feature('status', 'moved')).stale).toBe(true);

      project.script(({ stage, write }) =>
        stage === 'resolve' ? write({ 'src/moved.js': 'exports.f1 = () => 1;\nexports.f2 = () => 2;\n' }) : undefined,
      );
      expect((await feature('resume', 'moved')).outcome).toBe('ready');
      expect((await surety('merge', 'moved')).status).toBe(0);
      expect(project.read('test/moved.test.js')).toContain('// Mine.');
    },
  },
];

/** Plays a scenario, and returns what a person saw, less the commit ids. */
export async function play({ act, ...options }: Play, prepare: (project: Scenario) => string[] = () => []) {
  const scenario = createScenario(options);
  const gate = join(scenario.top, 'gate');
  scenario.script(options.agent, { gate });
  const flags = prepare(scenario);
  const started = (...args: string[]) => scenario.start(...args, ...flags);

  const transcript: string[] = [];
  const surety: Surety = async (...args) => {
    const result = await started(...args).done;
    const stdout = result.stdout.replace(/\b([0-9a-f]{7}|[0-9a-f]{40})\b/g, '<commit>');
    transcript.push(`$ surety ${args.join(' ')}\n${stdout}exit ${result.status}`);
    return result;
  };
  async function feature(...args: string[]) {
    const { data, error } = JSON.parse((await surety(...args, '--json')).stdout);
    if (!data) throw new Error(error.message);
    return data.features[0];
  }

  await act({ project: scenario, started, surety, feature, open: () => writeFileSync(gate, '') });
  return { transcript, calls: scenario.calls() };
}
