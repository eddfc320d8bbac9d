import { mkdirSync, readlinkSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inTurn, mib, ms, peakMemory, surety, timed, times } from './measure.ts';
import { instantProject } from './projects.ts';

/** Surety beside agentic-orchestrator. `harness` is the folder of the `peer.mjs` that installs and drives the peer. */
export async function benchPeer(harness: string) {
  const { installPeer, GATE } = await import(pathToFileURL(resolve(harness, 'peer.mjs')).href);
  const home = join(tmpdir(), 'surety-bench-peer');
  mkdirSync(home, { recursive: true });
  const peerProject = installPeer(home);

  const rows: Record<string, object> = {};
  const compare = (work: string, goal: number, rounds: number, ours: () => number, theirs: () => number) => {
    const [own, peer] = inTurn(rounds, ours, theirs);
    rows[work] = { Surety: ms(own), peer: ms(peer), ratio: times(peer / own), goal: times(goal) };
  };
  const ourRun = (features: number) => () => {
    const project = instantProject(features, GATE);
    return timed(() => surety(project, ['run', 'specs']));
  };
  const theirRun = (features: number) => () => timed(peerProject(features).runToReady);
  compare('1 feature to ready', 4, 7, ourRun(1), theirRun(1));
  compare('10 features to ready', 6, 3, ourRun(10), theirRun(10));

  const [ours, theirs] = [instantProject(1, GATE), peerProject(1)];
  surety(ours, ['run', 'specs']);
  theirs.runToReady();
  for (const [command, goal] of [
    ['status', 6],
    ['--help', 4],
  ] as const) {
    compare(
      command,
      goal,
      21,
      () => timed(() => surety(ours, [command])),
      () => timed(() => theirs.aop(command)),
    );
  }

  const own = peakMemory(home, (nodeOptions) => surety(instantProject(10, GATE), ['run', 'specs'], { nodeOptions }));
  const peer = peakMemory(home, (nodeOptions) =>
    withNodeOptions(join(home, 'bin/aop'), nodeOptions, peerProject(10).runToReady),
  );
  rows['10 features, peak memory'] = { Surety: mib(own), peer: mib(peer), ratio: times(peer / own), goal: times(1) };
  console.table(rows);
}

function withNodeOptions(link: string, nodeOptions: string[], work: () => unknown) {
  const script = `#!/bin/sh\nexec node ${nodeOptions.join(' ')} ${readlinkSync(link)} "$@"\n`;
  renameSync(link, `${link}.link`);
  try {
    writeFileSync(link, script, { mode: 0o755 });
    work();
  } finally {
    rmSync(link);
    renameSync(`${link}.link`, link);
  }
}
