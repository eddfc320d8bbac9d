import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openHistory } from '../../src/store/history.ts';
import { createProject, type Project } from '../../test/support/project.ts';
import { createScenario, SPEC, specOf } from '../../test/support/scenario.ts';
import { workOn } from '../../test/support/work.ts';
import { inTurn, mib, ms, peakMemory, surety, timed, times } from './measure.ts';
import { instantProject, noisyAgent } from './projects.ts';

const range = (size: number) => Array.from({ length: size }, (_, index) => index + 1);

/** A generated spec, and any `files` beside it. */
export function benchExtraction(files: string[] = []) {
  const story = (n: number) =>
    `### User Story ${n} - Checkout step ${n}\n\nA customer who has **filled** a cart wants to see the [price](#price) of step ${n}, before paying.\n\n1. **Given** a cart, **When** it is priced, **Then** step ${n} shows\n\n`;
  const specs = [
    ['generated', `${specOf(250)}\n## User Scenarios\n\n${range(150).map(story).join('')}`],
    ...files.map((file) => [basename(file), readFileSync(file, 'utf8')]),
  ];
  const rows = specs.map(([name, spec]) => {
    const project = createProject({ [SPEC]: spec });
    const extract = () => {
      rmSync(join(project.root, '.surety'), { recursive: true, force: true });
      return timed(() => surety(project, ['manifest', SPEC]));
    };
    const [own, bare] = inTurn(21, extract, () =>
      timed(() => execFileSync(process.execPath, ['-e', '0'], { env: project.env })),
    );
    return [
      `${name}, ${Math.round(Buffer.byteLength(spec) / 1000)} KB`,
      { manifest: ms(own), 'node -e 0': ms(bare), ratio: times(own / bare), goal: 'at most 5×' },
    ];
  });
  console.table(Object.fromEntries(rows));
}

/** Every check result is reused in a warm audit, so what is timed is Surety's own work. */
export function benchAudit() {
  const sizes = [1, 10].map((scale) => {
    const filler = range(5000 * scale).map((n) => [`lib/${n % 200}/file${n}.js`, `exports.value = ${n};\n`]);
    const project = createScenario({
      files: { ...Object.fromEntries(filler), [SPEC]: specOf(100 * scale) },
      policy: { evidence: 'proof' },
    });
    project.git('switch', '--quiet', '--create', 'feature');
    project.commit(workOn(...range(100 * scale)));
    const { data } = JSON.parse(surety(project, ['audit', SPEC, '--json']));
    return { project, name: `${100 * scale} obligations, ${5000 * scale} files`, runs: data.runs.length };
  });
  const medians = inTurn(
    7,
    ...sizes.map(
      ({ project }) =>
        () =>
          timed(() => surety(project, ['audit', SPEC])),
    ),
  );
  const rows = sizes.map(({ project, name, runs }, index) => [
    name,
    {
      'warm audit': ms(medians[index]),
      ratio: times(medians[index] / medians[0]),
      'peak memory': mib(peakMemory(project.top, (nodeOptions) => surety(project, ['audit', SPEC], { nodeOptions }))),
      'git processes': gitProcesses(project, () => surety(project, ['audit', SPEC])),
      'test runs when cold': runs,
    },
  ]);
  console.table(Object.fromEntries(rows));
}

function gitProcesses(project: Project, work: () => unknown): number {
  const [link, tally] = [join(project.bin, 'git'), join(project.top, 'git-calls')];
  const real = readlinkSync(link);
  rmSync(link);
  writeFileSync(link, `#!/bin/sh\necho >> ${tally}\nexec ${real} "$@"\n`, { mode: 0o755 });
  work();
  return readFileSync(tally).length;
}

/** One feature is really run. The others are copies of its index row, each with a branch. */
export function benchStatus() {
  const projects = [1, 1000].map((features) => {
    const project = instantProject(1);
    surety(project, ['run', 'specs']);
    const database = openHistory(project.root);
    const copy = database.prepare(
      `INSERT INTO features SELECT ?1, replace(summary, 'f1"', ?1 || '"'), claims FROM features WHERE feature_id = 'f1'`,
    );
    const ids = range(features)
      .slice(1)
      .map((n) => `f${n}`);
    for (const id of ids) copy.run([id]);
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    database.close();
    const tips = ids.map((id) => project.git('commit-tree', '-m', id, 'surety/f1^{tree}'));
    execFileSync('git', ['update-ref', '--stdin'], {
      cwd: project.root,
      env: project.env,
      input: ids.map((id, n) => `create refs/heads/surety/${id} ${tips[n]}\n`).join(''),
    });
    return project;
  });
  const [one, many] = inTurn(21, ...projects.map((project) => () => timed(() => surety(project, ['status']))));
  console.table({
    status: { '1 feature': ms(one), '1,000 features': ms(many), ratio: times(many / one), goal: 'at most 2×' },
  });
}

export function benchOutput() {
  const peakOf = (project: Project) =>
    mib(peakMemory(project.top, (nodeOptions) => surety(project, ['run', 'specs'], { nodeOptions })));
  const row = (bytes: number) => ({
    'from the agent': peakOf(instantProject(1, 'true\n', noisyAgent(bytes))),
    'from the check': peakOf(instantProject(1, `yes 'a line of output' | head -c ${bytes}\n`)),
  });
  console.table({
    'peak memory, no output': row(0),
    '200 MB of output': row(200e6),
    '2,000 MB of output': row(2000e6),
  });
}

export function benchPrompts() {
  const rows = [3, 40].flatMap((size) => {
    const project = createScenario({
      files: { [SPEC]: specOf(size) },
      agent: ({ stage, context, build }) =>
        stage === 'implement'
          ? (build(context.manifest.obligations.slice(1).map(({ source_id }: any) => source_id)) ?? {})
          : undefined,
    });
    surety(project, ['run', SPEC]);
    return [
      [
        `prompt bytes, ${size} obligations, one missed`,
        Object.fromEntries(
          project.calls().map(({ stage, prompt }, index) => [`${index + 1} ${stage}`, Buffer.byteLength(prompt)]),
        ),
      ],
    ];
  });
  console.table(Object.fromEntries(rows));
  const clean = JSON.parse(surety(instantProject(1), ['run', 'specs', '--json']));
  console.log(`Agent calls in a clean run: ${clean.data.features[0].usage.agent_calls}`);
}
