import { connect } from '../../test/mcp/client.ts';
import { SPEC as spec, specOf } from '../../test/support/scenario.ts';
import { createBranch, workOn } from '../../test/support/work.ts';
import { median, ms } from './measure.ts';

export const SIZES = [10, 1000];

/** A branch that meets all of its obligations but one, in a repository with five other files for each. */
export function nearlyDone(obligations: number) {
  const range = (size: number) => Array.from({ length: size }, (_, index) => index + 1);
  const filler = range(obligations * 5).map((n) => [`lib/${n % 200}/file${n}.js`, `exports.value = ${n};\n`]);
  const project = createBranch({
    files: { ...Object.fromEntries(filler), [spec]: specOf(obligations) },
    config: { limits: { rounds: 1000 } },
    policy: { evidence: 'proof' },
  });
  project.commit(workOn(...range(obligations - 1)));
  return project;
}

async function medianOf(work: () => Promise<unknown>): Promise<string> {
  const samples: number[] = [];
  while (samples.length < 7) {
    const start = performance.now();
    await work();
    samples.push(performance.now() - start);
  }
  return ms(median(samples));
}

/** Each tool through the SDK's client. The audit is warm, so no test runs while it is timed. */
export async function benchMcp() {
  const rows: Record<string, Record<string, string>> = {};
  for (const size of SIZES) {
    const project = nearlyDone(size);
    const record = (name: string, figure: string) =>
      Object.assign(rows, { [name]: { ...rows[name], [`${size} obligations`]: figure } });
    record('start, connect and close', await medianOf(async () => (await connect(project)).close()));

    const plan = await project.planWith();
    const { call, close } = await connect(project);
    await call('plan_submit', { spec, plan });
    await call('audit', { spec });
    const calls = {
      feature_get_context: () => ({ spec }),
      plan_update: () => ({ spec, plan: { ...plan, plan_version: ++plan.plan_version } }),
      audit: () => ({ spec }),
      explain: () => ({ spec }),
      link: () => ({ spec, links: { 'FR-001': ['pricing FR-001 gives its number'] } }),
      status: () => ({}),
    };
    for (const [tool, args] of Object.entries(calls)) {
      let answer: any;
      const time = await medianOf(async () => (answer = await call(tool, args())));
      if (!answer.data) throw new Error(`${tool}: ${answer.error.message}`);
      record(tool, `${time}, ${(JSON.stringify(answer).length / 1000).toFixed(1)} KB`);
    }
    await close();
  }
  console.table(rows);
}
