import { answer } from '../../core/answer.ts';
import type { RunSettings } from '../../core/cycle/state.ts';
import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { collect, command, type Json, ONLY_OPTION } from '../command.ts';
import { printAnswer } from '../output.ts';

type Options = Json & Temporal & RunSettings & { stage?: string[]; dryRun?: boolean };

export const runCommand = command('run', 'drive agents until every obligation is proven, on the branch surety/<id>')
  .argument('<specs...>', 'specs, folders of them, or issues (#123 or a URL)')
  .option('--dry-run', 'show the execution plan, and change nothing')
  .option(...ONLY_OPTION)
  .option('--approve-plan', 'stop after planning, to show slices, kinds and deferrals')
  .option('--profile <name>', 'prototype, standard, full, hotfix or custom')
  .option('--objective <name>', 'local_change, verified_change or merge_ready')
  .option('--stage <name=policy>', "a stage's policy: disabled, auto, enabled or required", collect)
  .option('--from <stage>', 'start at implement, verify, review, resolve or rereview')
  .option('--security-sensitive', 'require a security audit')
  .addOption(temporalOption())
  .action(async (specs: string[], { json, temporal, dryRun: dry, stage: stages, ...settings }: Options) => {
    const { run, dryRun } = await import('../../runtime/operations/run.ts');
    const options = { ...settings, specs, stages };
    if (!dry) {
      const { follow } = await import('../follow.ts');
      return withBackend({ temporal }, (backend) => follow(json, (watch) => run({ ...options, ...backend, ...watch })));
    }

    const { executionPlanText } = await import('../../report/text/execution-plan.ts');
    const plans = await dryRun(options);
    printAnswer(answer(plans.length === 1 ? plans[0] : { plans }), json, () => plans.map(executionPlanText).join('\n'));
  });
