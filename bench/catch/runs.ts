import { createScenario, NODE_TEST, specOf } from '../../test/support/scenario.ts';
import { deliverInSlices } from '../../test/support/slices.ts';

/** Rows that take a whole `surety run`. Each says whether it ended as it should. */
export const RUN_ROWS: Record<string, () => Promise<boolean>> = {
  async 'forty requirements, in slices, over two branches'() {
    const { first, second } = await deliverInSlices();
    return first.outcome === 'ready' && second.conclusion === 'verified' && second.rollup.verified_count === 40;
  },

  async 'three features at once, whose tests need the one database'() {
    const test = {
      ...NODE_TEST,
      // A folder stands for the database: making it fails while another run has it.
      before: 'mkdir "$HOME/database" && echo "$SURETY_RUN_ID" >> "$HOME/runs" && sleep 0.3',
      after: 'rm -r "$HOME/database"',
      exclusive: true,
    };
    const files = { 'specs/cart/spec.md': specOf(2, 'cart'), 'specs/tax/spec.md': specOf(2, 'tax') };
    const project = createScenario({
      files,
      config: { sandbox: 'off', checks: { test } },
      policy: { evidence: 'proof' },
    });
    const { data } = await project.json('run', 'specs');
    const ids = project.read('../home/runs').trim().split('\n');
    const isClean = ({ conclusion, usage }: any) => conclusion === 'verified' && usage.agent_calls === 3;
    return (
      data.features.filter(isClean).length === 3 && new Set(ids).size === ids.length && !project.has('../home/database')
    );
  },
};
