import { expect, test } from 'vitest';
import { contend } from '../../bench/faults/contention.ts';
import { killAtRandom } from '../../bench/faults/kills.ts';

test('kills at random instants lose no commit, repeat no finished stage and make nothing falsely ready', async () => {
  expect(await killAtRandom('short', 15)).toMatchObject({ kills: 15, faults: [] });
});

test('of processes that contend for features, exactly one drives each', async () => {
  expect(await contend('short', 4, 6)).toEqual({ ready: 6, calls: 18, faults: [] });
});
