import * as z from 'zod';
import { SuretyError } from '../core/errors.ts';
import { Plan } from '../core/plan/plan.ts';
import { parseJson } from '../core/read-document.ts';
import { Links } from '../runtime/link/links.ts';
import { FEATURE, nameOf, specOf } from './feature.ts';
import { type Tool, tool } from './tool.ts';

const Texts = z.union([z.array(z.string()), z.string().transform((text) => [text])]);
const PLAN = { ...FEATURE, plan: z.union([z.looseObject({}), z.string()]) };

/** The plan may come as an object, as that object's JSON or as a path, and it names its own feature. */
async function submission({ plan: given, ...named }: z.output<z.ZodObject<typeof PLAN>>) {
  const isJson = typeof given === 'string' && given.trimStart().startsWith('{');
  const plan = isJson ? (parseJson({ path: 'The plan', text: given, errorCode: 'PLAN_INVALID' }) as object) : given;
  const { feature_id } = z.object({ feature_id: FEATURE.feature_id }).safeParse(plan).data ?? {};
  return { plan, spec: await specOf({ feature_id, ...named }) };
}

/** None of them waives, accepts, merges, trusts sign-offs, picks a config or starts an agent. */
export const TOOLS: Tool[] = [
  tool({
    name: 'feature_get_context',
    description:
      "Start here. Gives a feature's spec, its obligations (the verified manifest, or else the bootstrap one), " +
      'its plan, the gaps that the last audit left open, and how a test cites an obligation.',
    input: FEATURE,
    effect: 'reads',
    async run(input) {
      const { featureContext } = await import('../runtime/operations/feature-context.ts');
      return featureContext({ spec: await specOf(input) });
    },
  }),
  tool({
    name: 'plan_submit',
    description:
      'Submits a plan, with one plan_trace entry for each obligation_id of the manifest. ' +
      'Once it is admitted, a change outside its files and areas blocks the audit.',
    input: PLAN,
    shown: { plan: Plan },
    effect: 'writes',
    run: async (input) => (await import('../runtime/operations/submit-plan.ts')).submitPlan(await submission(input)),
  }),
  tool({
    name: 'plan_update',
    description:
      'Revises the plan. Send the whole plan, with a plan_version one higher than the one you read. ' +
      'VERSION_CONFLICT means that it has changed since. A revision may not let an obligation go.',
    input: { ...PLAN, expected_plan_version: z.int().optional().describe('The version that you read') },
    shown: { plan: Plan },
    effect: 'writes',
    async run(input) {
      const { updatePlan } = await import('../runtime/operations/submit-plan.ts');
      return updatePlan({ ...(await submission(input)), expectedVersion: input.expected_plan_version });
    },
  }),
  tool({
    name: 'audit',
    description:
      "Runs the project's checks on the working tree, uncommitted work included, and judges each obligation. " +
      'Call it before saying that the work is done. `spec_traceability_audit` has each gap and its next step.',
    input: {
      ...FEATURE,
      base: z.string().optional().describe('The branch to be merged into; by default, the default branch'),
      only: Texts.optional().describe('Ids or ranges such as FR-001..FR-004. The rest is reported as remaining'),
      focused: z.boolean().optional().describe('Quicker: run only the tests that matter to the change'),
    },
    effect: 'judges',
    async run({ base, only, focused, ...named }, watch) {
      const { audit } = await import('../runtime/operations/audit.ts');
      return audit({ spec: await specOf(named), base, only, focused, ...watch });
    },
  }),
  tool({
    name: 'link',
    description:
      'Links existing tests to obligations, so that no test has to be renamed. The next audit judges each link. ' +
      'Pass `links` as {"FR-002": ["a test name or file"]}, or `obligation` and `tests`.',
    input: {
      ...FEATURE,
      links: z.union([Links, z.array(z.string())]).optional(),
      obligation: z.string().optional(),
      tests: Texts.optional(),
      replace: z.boolean().optional().describe("Set the obligations' links in place of adding to them"),
    },
    shown: { links: Links.options[1].optional() },
    effect: 'writes',
    async run({ links, obligation, tests, replace, ...named }) {
      const pairs = Links.safeParse(obligation === undefined ? links : { [obligation]: tests ?? links }).data;
      if (!pairs) {
        const next = 'Pass `links` as {"FR-002": ["a test name or file"]}, or `obligation` and `tests`.';
        throw new SuretyError('USAGE', 'A link needs an obligation and at least one test.', { next, retryable: true });
      }
      const { link } = await import('../runtime/operations/link.ts');
      return link({ spec: await specOf(named), links: pairs, replace });
    },
  }),
  tool({
    name: 'explain',
    description: "The last audit's evidence for each obligation, or for one: its tests, and how each proof run went.",
    input: { ...FEATURE, obligation: z.string().optional().describe('An id such as FR-002, or a range') },
    effect: 'reads',
    async run({ obligation, ...named }) {
      const { explain } = await import('../runtime/operations/explain.ts');
      return explain({ feature: nameOf(named), obligation });
    },
  }),
  tool({
    name: 'status',
    description: 'Where each feature that has been run or audited stands, or the one that is named.',
    input: FEATURE,
    effect: 'reads',
    async run({ spec, feature_id }) {
      const { status } = await import('../runtime/operations/status.ts');
      return status({ feature: spec ?? feature_id });
    },
  }),
];
