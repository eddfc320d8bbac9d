import { execFileSync, fork } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PACKAGE_ROOT } from '../../test/support/project.ts';
import { contend } from './contention.ts';
import type { Tally } from './kills.ts';
import type { Fault } from './watch.ts';

const option = (value: string) => ({ type: 'string' as const, default: value });
const { seed, ...sizes } = parseArgs({
  options: {
    seed: option('1'),
    kills: option('500'),
    lanes: option('4'),
    processes: option('8'),
    features: option('50'),
  },
}).values;
const [kills, lanes, processes, features] = [sizes.kills, sizes.lanes, sizes.processes, sizes.features].map(Number);
execFileSync(process.execPath, ['scripts/build.js'], { cwd: PACKAGE_ROOT, stdio: 'inherit' });

function report(faults: Fault[]) {
  for (const kind of ['lost commit', 'repeated stage', 'false ready', 'wrong end']) {
    console.log(`  ${kind}: ${faults.filter((fault) => fault.kind === kind).length}`);
  }
  for (const { kind, detail } of faults) console.log(`${kind}: ${detail}`);
  if (faults.length > 0) process.exitCode = 1;
}

const lane = (index: number) =>
  new Promise<Tally>((resolve, reject) => {
    const share = Math.floor((kills + index) / lanes);
    fork(join(PACKAGE_ROOT, 'bench/faults/lane.ts'), [`${seed}.${index}`, String(share)])
      .on('message', (tally) => resolve(tally as Tally))
      .on('close', () => reject(new Error(`Lane ${index} ended without a result.`)));
  });

const contention = await contend(seed, processes, features);
console.log(
  `${processes} processes, ${features} features: ${contention.ready} ready after ${contention.calls} agent calls`,
);
report(contention.faults);

const tallies = await Promise.all(Array.from({ length: lanes }, (_, index) => lane(index)));
const total = (amountOf: (tally: Tally) => number) => tallies.reduce((sum, tally) => sum + amountOf(tally), 0);
console.log(`${total((tally) => tally.kills)} kills in ${total((tally) => tally.rounds)} repositories, seed ${seed}`);
for (const name of ['command', 'reach', 'step'] as const) {
  const keys = [...new Set(tallies.flatMap(({ by }) => Object.keys(by[name])))].sort();
  console.log(`  by ${name}: ${keys.map((key) => `${key} ${total(({ by }) => by[name][key] ?? 0)}`).join(', ')}`);
}
report(tallies.flatMap(({ faults }) => faults));
