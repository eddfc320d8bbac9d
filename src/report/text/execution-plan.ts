import type { ExecutionPlan, Stage } from '../../core/execution/schema.ts';
import type { Settings } from '../../core/execution/settings.ts';
import { count, inWords } from '../../core/words.ts';
import { page, table } from './layout.ts';

function standingOf({ selected, resolution, obligation }: Stage): string {
  if (selected) return obligation === 'required' ? 'required' : 'runs';
  return resolution === 'resolved' ? 'omitted' : inWords(resolution);
}

/** What a run would do, and why. */
export function executionPlanText(plan: ExecutionPlan): string {
  const { execution_profile: profile, objective } = plan.effective_configuration as Settings;
  const stages = plan.stages.map((stage) => [
    stage.stage_id,
    standingOf(stage),
    stage.embedded_in ? `in ${stage.embedded_in}` : (stage.executor ?? ''),
    stage.reason,
    `${stage.policy} (${stage.policy_source})`,
  ]);
  const controls = plan.controls.map(({ control_id, requirement, timing, reason, provenance }) => [
    control_id,
    inWords(requirement),
    requirement === 'required' ? (timing ?? '') : '',
    reason,
    `(${provenance})`,
  ]);
  const checks = (plan.verification?.checks ?? []).map(({ id, required, command }) => [
    id,
    required ? 'required' : 'optional',
    command,
  ]);
  return page(
    `${plan.work_item}  ${count(plan.verification?.criteria.items.length ?? 0, 'obligation')}  dry run: nothing was changed`,
    table(
      [
        ['Profile', profile.value, `(${profile.source})`],
        ['Objective', objective.value, `(${objective.source})`],
      ],
      '  ',
    ),
    table([['Stage', '', 'By', 'Why', 'Policy'], ...stages, ...controls], '  '),
    table([['Check', '', 'Command'], ...checks], '  '),
  );
}
