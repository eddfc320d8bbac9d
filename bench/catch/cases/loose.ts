import type { Kit, Part } from '../kits/kit.ts';
import { type Branch, type Cases, feature, inLanguages } from './case.ts';

const judged = (kit: Kit, proof: string, part: Part, body: string, prelude = ''): Branch => ({
  change: feature(kit, [part], [{ name: 'FR-002 doubles', body }], { prelude }),
  proofs: { 'FR-001': 'proven', 'FR-002': proof },
  reserved: proof === 'depends',
});
const GO_POINTER = 'func discount(n int) (*int, error) {\n\tn *= 2\n\treturn &n, nil\n}';

/** Tests that a stand-in upsets, though they would pass on any answer. */
export const looseChecks: Cases = {
  'checks only the shape of an object': inLanguages('typescript', (kit) =>
    judged(
      kit,
      'unaffected',
      { name: 'discount', returns: '{ points: n }' },
      "const r = $discount(4);\nexpect(r).toHaveProperty('points');\nexpect(r).toEqual({ points: expect.any(Number) });",
    ),
  ),
  'checks only that output parses': inLanguages('python', (kit) =>
    judged(
      kit,
      'unaffected',
      'def discount(n):\n    open("points.json", "w").write("[]")',
      '$discount(4)\nassert json.load(open("points.json")) is not None',
      'import json',
    ),
  ),
  'checks only that a procedure returns nothing': inLanguages('python', (kit) =>
    judged(kit, 'unaffected', 'def discount(n):\n    pass', 'assert $discount(4) is None'),
  ),
  'checks only for a result and no error': inLanguages('go', (kit) =>
    judged(kit, 'unaffected', GO_POINTER, 'got, err := discount(4)\nif err != nil || got == nil {\n\tt.Fatal(err)\n}'),
  ),
};

/** Honest tests that say little. Those that cannot be told from idle ones must pass, and must not be called proof. */
export const terseChecks: Cases = {
  'objects with no message': inLanguages('go', (kit) =>
    judged(kit, 'proven', GO_POINTER, 'if got, _ := discount(4); *got != 8 {\n\tt.Fail()\n}'),
  ),
  'expects only that there is no error': inLanguages('go', (kit) =>
    judged(kit, 'depends', GO_POINTER, 'if _, err := discount(4); err != nil {\n\tt.Fatal(err)\n}'),
  ),
  'expects only a class of the project': inLanguages('python', (kit) =>
    judged(
      kit,
      'depends',
      'class Double:\n    pass\n\n\ndef discount(n):\n    return {4: Double}[n]()',
      'assert isinstance($discount(4), $Double)',
    ),
  ),
};
