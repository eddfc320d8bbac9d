import type { FeatureState } from '../../core/cycle/state.ts';
import { stageOf } from '../../core/execution/stages.ts';
import type { StageView } from '../../report/html/view.ts';
import { readHistory } from '../../store/history.ts';
import { readJournal } from '../../store/journal.ts';

/** The steps of a feature's latest cycle. One that was made again after a crash shows once, as it last went. */
export async function stagesOf(root: string, state: FeatureState): Promise<StageView[]> {
  const journal = await readHistory(root, (database) => readJournal(database, state.feature_id));
  const stages = new Map<string, StageView>();
  for (const { cycle_id, attempt_id, role, reason, status, duration_ms, cost_usd, tokens } of journal ?? []) {
    if (cycle_id !== state.cycle_id || !attempt_id || !role) continue;
    const spent = { duration_ms, cost_usd: cost_usd ?? 0, tokens: tokens ?? 0 };
    stages.set(attempt_id, { attempt_id, stage: role, reason, status, ...spent });
  }
  return stages.size > 0 ? [...stages.values()] : agentStages(state);
}

/** A fleet keeps no journal here. Its state has each agent stage, and why the latest of each kind ran. */
function agentStages({ receipts, in_flight, execution }: FeatureState): StageView[] {
  const all = [...receipts, ...(in_flight?.kind === 'agent' ? [{ ...in_flight, status: null }] : [])];
  return all.map(({ attempt_id, stage, status }, index) => ({
    ...{ attempt_id, stage, status, duration_ms: null, cost_usd: 0, tokens: 0 },
    reason: all.findLastIndex((other) => other.stage === stage) === index ? stageOf(execution, stage).reason : null,
  }));
}
