import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { addsOne, doubles, feature, oldTests, SPEC } from './cases/case.ts';
import { javascript as kit } from './kits/script.ts';
import { setUp } from './play.ts';

const FILES = 200;
const ROUNDS = 3;
export const MOST_RATIO = 1.3;

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** A first audit of 3 changed test files among 200, against one plain run. The median of three rounds. */
export async function slowSuite(): Promise<{ plain: number; audit: number; ratio: number }> {
  const suite = Array.from({ length: FILES - 3 }, (_, index) =>
    kit.tests(`old${index}`, [{ ...addsOne(kit), name: `adds one to ${index}` }], { module: 'pricing' }),
  );
  const change = {
    ...feature(kit, undefined, []),
    ...kit.tests('discounts', [doubles(kit, { body: kit.equal('$discount(0)', 0) })], { module: 'pricing' }),
    ...oldTests(kit, [{ ...addsOne(kit), name: 'adds a fee' }]),
  };
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const project = setUp({ kit, branch: { base: [Object.assign({}, ...suite)], change } });
    const plain = await timed(() => execSync(kit.check.run, { cwd: project.root, env: project.env }));
    rmSync(join(project.root, 'junit.xml'));
    const audit = await timed(async () => {
      const { data } = await project.json('audit', SPEC);
      if (data.conclusion !== 'verified') throw new Error(`The slow suite is ${data.conclusion}.`);
    });
    rounds.push({ plain, audit, ratio: audit / plain });
    project.remove();
  }
  return rounds.sort((a, b) => a.ratio - b.ratio)[Math.floor(ROUNDS / 2)];
}
