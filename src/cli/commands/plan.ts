import { Command } from 'commander';
import { findingLines, firstOf, page } from '../../report/text/layout.ts';
import { command, type Json, SPEC_ARGUMENT } from '../command.ts';
import { printAnswer } from '../output.ts';

const submit = command('submit', 'admit a first plan or a revision')
  .argument(...SPEC_ARGUMENT)
  .argument('<file>', 'the plan.json')
  .action(async (spec: string, plan: string, { json }: Json) => {
    const { submitPlan } = await import('../../runtime/operations/submit-plan.ts');
    const result = await submitPlan({ spec, plan });
    printAnswer(result, json, ({ feature_id, plan_version, findings }) =>
      page(
        result.error?.message ?? `${feature_id}  plan ${plan_version} is admitted`,
        firstOf(findings, 50, findingLines),
        (result.error?.suggested_next_actions ?? [`surety audit ${feature_id}`]).map((action) => `Next: ${action}`),
      ),
    );
  });

export const planCommand = new Command('plan').description('work with plans').addCommand(submit);
