import type { ScenarioOptions } from '../support/scenario.ts';
import { createBranch, SOURCE, TEST, workOn } from '../support/work.ts';

export const HEADER =
  "const { describe, test } = require('node:test');\nconst assert = require('node:assert');\nconst code = require('../src/pricing.js');\n";

/** Finished work whose tests cite nothing. "exists" passes whatever the code does. */
export function finishedBranch(options: ScenarioOptions = {}) {
  const project = createBranch({ policy: { evidence: 'proof' }, ...options });
  project.commit({
    [SOURCE]: workOn(1, 2)[SOURCE],
    [TEST]: `${HEADER}test('gives one', () => assert.strictEqual(code.f1(), 1));
describe('second', () => {
  test('gives two', () => assert.strictEqual(code.f2(), 2));
});
test('exists', () => assert.ok(true));
`,
  });
  return project;
}
