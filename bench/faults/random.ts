import { createHash } from 'node:crypto';

/** Numbers in [0, 1) that depend on the seed alone. */
export function seeded(seed: string) {
  let drawn = 0;
  const next = () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  return { next, pick: <T>(items: readonly T[]) => items[Math.floor(next() * items.length)] };
}
