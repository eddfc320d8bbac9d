import { createScenario, SPEC, specOf } from './scenario.ts';

/** Plans ten obligations to a slice, and builds only what each prompt asks for. */
export const slicingAgent = ({ stage, context, plan, build, fs }: any) => {
  const asked: string[] = context.obligation_ids;
  if (stage === 'plan') {
    const slices = Array.from({ length: Math.ceil(asked.length / 10) }, (_, index) => ({
      title: `Part ${index + 1}`,
      obligation_ids: asked.slice(index * 10, index * 10 + 10),
    }));
    return {
      plan: plan({
        slices,
        plan_trace: plan().plan_trace.filter(({ obligation_id }: any) => asked.includes(obligation_id)),
      }),
    };
  }
  if (stage !== 'implement') return;
  const built = fs.existsSync('test/pricing.test.js')
    ? fs.readFileSync('test/pricing.test.js', 'utf8').match(/FR-\d+/g)
    : [];
  const wanted = context.manifest.obligations.filter(({ obligation_id }: any) => asked.includes(obligation_id));
  return build([...built, ...wanted.map(({ source_id }: any) => source_id)]) ?? {};
};

/** Forty requirements, twenty to a branch, with the first branch merged by hand in between. */
export async function deliverInSlices() {
  const project = createScenario({ files: { [SPEC]: specOf(40) }, policy: { evidence: 'proof' }, agent: slicingAgent });
  const first = await project.feature('run', SPEC, '--only', 'FR-001..FR-020');
  project.git('merge', '--quiet', '--no-ff', '--no-edit', 'surety/pricing');
  const second = await project.feature('run', SPEC, '--only', 'FR-021..FR-040');
  return { project, first, second };
}
