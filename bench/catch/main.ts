import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { PACKAGE_ROOT } from '../../test/support/project.ts';
import { auditOf, missesOf, setUp } from './play.ts';
import { RUN_ROWS } from './runs.ts';
import { MOST_RATIO, slowSuite } from './slow-suite.ts';
import { isInstalled, KITS, type Row, rowsOf } from './table.ts';

const { values: options } = parseArgs({
  options: {
    language: { type: 'string', default: '' },
    row: { type: 'string', default: '' },
    jobs: { type: 'string', default: '2' },
    /** Leaves out the audit under `evidence: paths`. */
    'proof-only': { type: 'boolean', default: false },
    /** Leaves the repository of each miss in place. */
    keep: { type: 'boolean', default: false },
  },
});
const selectsRow = (name: string) => new RegExp(options.row).test(name);

/** Whether each gate got the row right. */
async function score(row: Row) {
  const project = setUp(row);
  const { blocked, audit } = await auditOf(project, row, 'proof');
  const misses = missesOf(row, blocked, audit);
  const paths = options['proof-only'] ? null : await auditOf(project, row, 'paths');
  console.log(`${misses.length > 0 ? 'MISS' : 'ok  '}  ${row.kit.name.padEnd(10)}  ${row.name}`);
  for (const miss of misses) console.log(`        ${miss}`);
  if (options.keep && misses.length > 0) console.log(`        ${project.root}`);
  else project.remove();
  const isRed =
    audit.checks.some(({ exit_code }) => exit_code !== 0) || audit.findings.some(({ code }) => code === 'FLAKY_TEST');
  return { row, green: isRed === row.mustBlock, paths: paths?.blocked === row.mustBlock, proof: misses.length === 0 };
}

execFileSync(process.execPath, ['scripts/build.js'], { cwd: PACKAGE_ROOT });
const kits = KITS.filter(({ name }) => new RegExp(`^(${options.language || '.*'})$`).test(name));
const missing = kits.filter((kit) => !isInstalled(kit));
const queue = kits
  .filter((kit) => !missing.includes(kit))
  .flatMap(rowsOf)
  .filter(({ name }) => selectsRow(name));
const scores: Awaited<ReturnType<typeof score>>[] = [];
await Promise.all(
  Array.from({ length: Number(options.jobs) }, async () => {
    for (let row = queue.shift(); row; row = queue.shift()) scores.push(await score(row));
  }),
);

const GATES = {
  green: 'tests are green',
  ...(!options['proof-only'] && { paths: 'evidence: paths' }),
  proof: 'evidence: proof',
};
for (const mustBlock of [true, false]) {
  console.log(`\n${mustBlock ? 'Faulty branches blocked' : 'Honest branches passed'}`);
  const tally = (language?: string) => {
    const own = scores.filter(({ row }) => row.mustBlock === mustBlock && (!language || row.kit.name === language));
    return Object.fromEntries(
      Object.entries(GATES).map(([gate, title]) => [
        title,
        `${own.filter((each: any) => each[gate]).length} of ${own.length}`,
      ]),
    );
  };
  console.table({ ...Object.fromEntries(kits.map(({ name }) => [name, tally(name)])), all: tally() });
}

let missedRuns = 0;
const playsJavaScript = kits.some(({ name }) => name === 'javascript');
for (const [name, play] of Object.entries(RUN_ROWS).filter(([name]) => playsJavaScript && selectsRow(name))) {
  const isRight = await play();
  console.log(`${isRight ? 'ok  ' : 'MISS'}  surety run  ${name}`);
  if (!isRight) missedRuns++;
}

let isTooSlow = false;
if (playsJavaScript && selectsRow('a slow suite')) {
  const { plain, audit, ratio } = await slowSuite();
  console.log(
    `\nA slow suite: one plain run ${plain.toFixed(1)} s, an audit ${audit.toFixed(1)} s, ${ratio.toFixed(2)} times (at most ${MOST_RATIO})`,
  );
  isTooSlow = ratio > MOST_RATIO;
}
for (const { name, probe } of missing) console.log(`\nNot run: ${name}, since \`${probe}\` fails.`);
process.exitCode = isTooSlow || missedRuns > 0 || missing.length > 0 || scores.some(({ proof }) => !proof) ? 1 : 0;
