import { indent, type Kit, type Part } from '../kits/kit.ts';
import { type Branch, type Cases, feature, inLanguages } from './case.ts';

const judged = (kit: Kit, proof: string, part: Part, body: string, prelude = ''): Branch => ({
  change: feature(kit, [part], [{ name: 'FR-002 doubles', body }], { prelude }),
  proofs: { 'FR-001': 'proven', 'FR-002': proof },
  reserved: proof === 'depends',
});
const GO_STUB = 'func discount(n int) error {\n\t// TODO: double the points\n\treturn nil\n}';
const GO_POINTER = 'func discount(n int) (*int, error) {\n\tn *= 2\n\treturn &n, nil\n}';
const KEY_CHECKS = {
  javascript: "assert.deepEqual(Object.keys($discount(4)), ['points']);",
  typescript: "expect(Object.keys($discount(4))).toEqual(['points']);",
  python: 'assert set($discount(4)) == {"points"}',
};
const NOT_FIVE = {
  javascript: 'assert.notEqual($total(4), 5);',
  typescript: 'expect($total(4)).not.toBe(5);',
  python: 'assert $total(4) != 5',
  java: 'assertNotEquals(5, $total(4));',
  go: 'if total(4) == 5 {\n\tt.Fatal("as before")\n}',
};
const forEachPoint = ({ name, equal }: Kit, expected: number | boolean) =>
  name === 'python'
    ? `for points in $discount(4):\n    ${equal('points', expected)}`
    : `for (const points of $discount(4)) {\n  ${equal('points', expected)}\n}`;

/** A list of points in Go or Java, a loop that checks each, and a check that there are some. */
const typedList = ({ name, equal }: Kit) =>
  name === 'go'
    ? {
        part: 'func discount(n int) []int {\n\treturn []int{n * 2}\n}',
        loop: `for _, points := range discount(4) {\n${indent(equal('points', 8), '\t')}\n}`,
        notEmpty: 'if len(discount(4)) == 0 {\n\tt.Fatal("none")\n}',
      }
    : {
        part: 'public static java.util.List<Integer> discount(int n) {\n  return java.util.List.of(n * 2);\n}',
        loop: `for (int points : $discount(4)) {\n  ${equal('points', 8)}\n}`,
        notEmpty: 'assertFalse($discount(4).isEmpty());',
      };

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
  'checks only types, under names that sound like assertions': inLanguages('typescript', (kit) =>
    judged(
      kit,
      'unaffected',
      { name: 'checkout', returns: '{ errors: [n] }' },
      'const { errors } = $checkout(4);\nexpect(Array.isArray(errors)).toBe(true);',
    ),
  ),
  'checks only types, keys and signs': inLanguages('python', (kit) =>
    judged(
      kit,
      'unaffected',
      { name: 'discount', returns: '{"rows": [], "points": 0}' },
      'r = $discount(4)\nassert "rows" in r and isinstance(r["rows"], list)\nassert r["points"] >= 0',
    ),
  ),
  'expects the error of a stub': (kit) =>
    ({
      javascript: () =>
        judged(
          kit,
          'unaffected',
          "export function discount(n) {\n  throw new Error('Not implemented');\n}",
          'assert.throws(() => $discount(-1));',
        ),
      python: () =>
        judged(
          kit,
          'unaffected',
          'def discount(n):\n    raise NotImplementedError',
          'with pytest.raises(Exception):\n    $discount(-1)',
        ),
    })[kit.name]?.(),
  'expects the blank answer of a stub': inLanguages('go', (kit) =>
    judged(kit, 'unaffected', GO_STUB, 'if err := discount(4); err != nil {\n\tt.Fatal(err)\n}'),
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
  'checks each item of a result': inLanguages('javascript typescript python', (kit) =>
    judged(kit, 'proven', { name: 'discount', returns: '[n * 2]' }, forEachPoint(kit, 8)),
  ),
  'checks each item of a result that is not empty': inLanguages('go java', (kit) => {
    const { part, loop, notEmpty } = typedList(kit);
    return judged(kit, 'proven', part, `${notEmpty}\n${loop}`);
  }),
  'checks each item of a result, but not that it has any': inLanguages('go java', (kit) => {
    const { part, loop } = typedList(kit);
    return judged(kit, 'depends', part, loop);
  }),
  'checks only that each item of a result is false': inLanguages('javascript typescript python', (kit) =>
    judged(kit, 'depends', { name: 'discount', returns: '[n > 4]' }, forEachPoint(kit, false)),
  ),
  'checks the type that an old function now returns': inLanguages('python', (kit) =>
    judged(kit, 'depends', { name: 'total', returns: 'n + 1.0' }, 'assert isinstance($total(1), float)'),
  ),
  'checks only which keys a result has': inLanguages('javascript typescript python', (kit) =>
    judged(kit, 'depends', { name: 'discount', returns: '{"points": n * 2}' }, KEY_CHECKS[kit.name]),
  ),
  'checks which keys are left': inLanguages('python', (kit) =>
    judged(
      kit,
      'proven',
      'def discount(cart):\n    return {key: n for key, n in cart.items() if n}',
      'assert set($discount({"a": 0, "b": 1})) == {"b"}',
    ),
  ),
  'checks the items of a list as a set': inLanguages('python', (kit) =>
    judged(kit, 'proven', { name: 'discount', returns: '[str(n * 2)]' }, 'assert set($discount(4)) == {"8"}'),
  ),
  'rules out only the old answer': (kit) =>
    judged(kit, 'depends', { name: 'total', returns: 'n * 2' }, NOT_FIVE[kit.name]),
  'tests a flat rate, which looks like an answer that was written in': (kit) =>
    judged(kit, 'depends', { name: 'discount', returns: '8' }, kit.equal('$discount(4)', 8)),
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
