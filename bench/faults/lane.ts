import { killAtRandom } from './kills.ts';

// A process of its own, so that one lane's look at its repository never delays another's kill.
const [seed, kills] = process.argv.slice(2);
const tally = await killAtRandom(seed, Number(kills), ({ kills: done, faults }) =>
  console.error(`lane ${seed}: ${done} of ${kills} kills, ${faults.length} faults`, faults.at(-1)?.detail ?? ''),
);
process.send?.(tally, () => process.disconnect());
