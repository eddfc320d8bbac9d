import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sha256 as portable } from '../../src/core/portable-sha256.ts';
import { sha256 as native } from '../../src/process/native-sha256.ts';

test('a workflow hashes any text as Node does, half a surrogate pair included', () => {
  const text = fc.array(fc.integer({ min: 0, max: 0xffff })).map((units) => String.fromCharCode(...units));
  const agree = (sample: string) => {
    expect(portable(sample)).toBe(native(sample));
  };
  fc.assert(fc.property(text, agree), { seed: 1, examples: [['\ud83d'], ['\ufeffa']] });
});
