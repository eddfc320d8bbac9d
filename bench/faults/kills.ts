import { setTimeout as sleep } from 'node:timers/promises';
import { REACHES, startJob } from '../../test/faults/kill.ts';
import { manyFeatures, sharingAgent } from '../../test/features/support.ts';
import { seeded } from './random.ts';
import { type Fault, watch } from './watch.ts';

export interface Tally {
  kills: number;
  rounds: number;
  /** Kills by the command that they hit, by their reach, and by the steps that were under way. */
  by: Record<'command' | 'reach' | 'step', Record<string, number>>;
  faults: Fault[];
}

/** As `sharingAgent`, except that the feature `wrong` is built so that its test fails. */
const AGENT = `async (kit) => {
  if (kit.context.feature_id !== 'wrong') return (${sharingAgent})(kit);
  if (kit.stage !== 'implement') return;
  kit.build();
  kit.write({ 'src/wrong.js': 'exports.f1 = () => 0;' });
  return {};
}`;

/** Kills Surety `kills` times, over as many repositories as that takes. */
export async function killAtRandom(seed: string, kills: number, onRound = (_: Tally) => {}) {
  const tally: Tally = { kills: 0, rounds: 0, by: { command: {}, reach: {}, step: {} }, faults: [] };
  while (tally.kills < kills) {
    await round(`${seed}/${tally.rounds++}`, tally, kills);
    onRound(tally);
  }
  return tally;
}

/** Runs a stack of two features and one that cannot pass, has the base conflict with them, resumes, and merges. */
async function round(seed: string, tally: Tally, most: number) {
  const random = seeded(seed);
  const options = { agent: AGENT as any, files: { 'shared.txt': 'start\n' }, config: { limits: { rounds: 1 } } };
  const project = manyFeatures({ a: [], b: ['a'], wrong: [] }, options);
  const faults: Fault[] = [];
  const look = watch(project, faults);

  /** Repeats a command until it ends by itself. */
  async function persist(args: string[], expected: Record<string, string>) {
    // Instants are drawn in units of Surety's start-up time, so that they spread alike on any machine.
    const began = performance.now();
    await startJob(project, 'status').done;
    const unit = performance.now() - began;
    for (let tries = 0; ; tries++) {
      const [delay, reach] = [unit * (0.8 + random.next() * (2 + tries / 2)), random.pick(REACHES)];
      const job = startJob(project, ...args);
      await Promise.race([job.done, sleep(delay, null, { ref: false })]);
      const { status, output } = await (tally.kills < most ? job.kill(reach) : job.done);
      const summaries = await look();
      if (status !== null) {
        const outcomes = Object.fromEntries(summaries.map(({ feature_id, outcome }) => [feature_id, outcome]));
        const isRight = Object.entries(expected).every(([id, outcome]) => outcomes[id] === outcome);
        const erred = summaries.some(({ stop_reason }) => stop_reason === 'error');
        if (!isRight || erred) faults.push({ kind: 'wrong end', detail: `${args.join(' ')}\n${output}` });
        return;
      }
      tally.kills += 1;
      const count = (counts: Record<string, number>, key: string) => (counts[key] = (counts[key] ?? 0) + 1);
      count(tally.by.command, args[0]);
      count(tally.by.reach, reach);
      for (const step of new Set<string>(summaries.flatMap(({ stage }) => stage ?? []))) count(tally.by.step, step);
    }
  }

  await persist(['run', 'specs'], { a: 'ready', b: 'ready', wrong: 'failed' });
  const strategy = random.pick([[], ['--squash'], ['--rebase']]);
  await persist(['merge', 'a', ...strategy], { a: 'merged' });
  project.commit({ 'shared.txt': 'start\na\ntheirs\n' });
  await persist(['resume', 'b'], { b: 'ready' });
  await persist(['merge', 'b', ...strategy], { b: 'merged' });

  const end = [
    project.read('shared.txt').split('\n').sort().join(' ').trim(),
    project.git('status', '--porcelain'),
    project.git('log', '--first-parent', '--format=%H', '--', 'src').split('\n').length,
  ];
  if (end.join('|') !== 'a b start theirs||2') faults.push({ kind: 'wrong end', detail: end.join('|') });
  tally.faults.push(...faults.map(({ kind, detail }) => ({ kind, detail: `${seed} in ${project.top}: ${detail}` })));
  if (faults.length === 0) project.remove();
}
