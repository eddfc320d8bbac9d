import type { Files } from './project.ts';
import { createScenario, requirementId, type ScenarioOptions, SPEC } from './scenario.ts';

export const SIGN_OFFS = 'specs/pricing/spec.surety.yaml';
export const [SOURCE, TEST] = ['src/pricing.js', 'test/pricing.test.js'];

/** Code and a real, citing test for these requirements of `specOf`. */
export function workOn(...numbers: number[]): Files {
  const header =
    "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst code = require('../src/pricing.js');\n";
  return {
    [SOURCE]: numbers.map((n) => `exports.f${n} = function () {\n  return ${n};\n};\n`).join(''),
    [TEST]:
      header +
      numbers
        .map(
          (n) =>
            `test('pricing ${requirementId(n)} gives its number', () => assert.strictEqual(code.f${n}(), ${n}));\n`,
        )
        .join(''),
  };
}

/** A scenario on a feature branch, for audits of work that a person did. */
export function createBranch(options: ScenarioOptions = {}) {
  const project = createScenario(options);
  project.git('switch', '--quiet', '--create', 'feature');

  /** A plan that traces each obligation to the one source file and test file. `entries` changes some; null omits one. */
  async function planWith(entries: Record<string, object | null> = {}, overrides: object = {}) {
    const { obligations } = (await project.json('manifest', SPEC)).data;
    const plan_trace = obligations
      .filter(({ source_id }: any) => entries[source_id] !== null)
      .map(({ obligation_id, source_id }: any) => ({
        obligation_id,
        disposition: 'in_scope',
        planned_paths: [SOURCE],
        planned_test_paths: [TEST],
        notes: 'planned',
        ...entries[source_id],
      }));
    return {
      feature_id: 'pricing',
      plan_version: 1,
      summary: 'Pricing',
      files: { create: [SOURCE, TEST], modify: [], delete: [] },
      plan_trace,
      ...overrides,
    };
  }

  function submit(plan: object) {
    project.write({ '../plan.json': JSON.stringify(plan) });
    return project.json('plan', 'submit', SPEC, '../plan.json');
  }

  async function audit(...args: string[]) {
    const { status, ok, data, error } = await project.json('audit', SPEC, ...args);
    if (!data) throw new Error(error.message);
    const verdicts = data.entries.map(({ verdict }: any) => verdict);
    return { status, ok, error, ...data, verdicts, codes: data.findings.map(({ code }: any) => code) };
  }
  return { ...project, planWith, submit, audit };
}
