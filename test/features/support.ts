import { createScenario, type Scenario, type ScenarioOptions, SPEC, specOf } from '../support/scenario.ts';

/** A scenario whose feature `pricing` is ready. */
export async function readyScenario(options: ScenarioOptions = {}) {
  const project = createScenario(options);
  const { outcome, stop_detail } = await project.feature('run', SPEC);
  if (outcome !== 'ready') throw new Error(`pricing is ${outcome}: ${stop_detail}`);
  return project;
}

/** A folder of one-requirement specs, each with the features that it depends on. */
export const specsOf = (features: Record<string, string[]>) => ({
  ...Object.fromEntries(
    Object.entries(features).map(([id, needs]) => [
      `specs/${id}/spec.md`,
      (needs.length > 0 ? `---\ndepends_on: [${needs}]\n---\n` : '') + specOf(1, id),
    ]),
  ),
});

export function manyFeatures(features: Record<string, string[]>, options: ScenarioOptions = {}) {
  const project = createScenario(options);
  project.commit({ [SPEC]: null, ...specsOf(features) }, 'Specify');
  return project;
}

/** An agent whose every feature also appends its name to shared.txt. */
export function sharingAgent({ stage, context, plan, build, fs }) {
  const id = context.feature_id;
  const create = [`src/${id}.js`, `test/${id}.test.js`];
  if (stage === 'plan') return { plan: plan({ files: { create, modify: ['shared.txt'], delete: [] } }) };
  if (stage !== 'implement' && stage !== 'resolve') return;
  build();
  const lines = fs.readFileSync('shared.txt', 'utf8').split('\n');
  const kept = new Set([...lines.filter((line) => /^\w/.test(line)), id]);
  fs.writeFileSync('shared.txt', `${[...kept].join('\n')}\n`);
  return {};
}

/** Every ref, and all that is uncommitted in the user's checkout. */
export const footprint = ({ git }: Scenario) => [
  git('for-each-ref'),
  git('status', '--porcelain'),
  git('diff', 'HEAD'),
];

export const outcomes = ({ data }) => Object.fromEntries(data.features.map((each) => [each.feature_id, each.outcome]));
