import type { AuditOptions } from '../../runtime/operations/audit.ts';
import { collect, command, type Json } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printProgress } from '../output.ts';

export const auditCommand = command('audit', 'judge the working tree against a spec, with no model')
  .argument('<spec>', "a spec, or a feature's folder")
  .option('--base <ref>', 'the branch that the change will be merged into (default: the default branch)')
  .option('--plan <file>', 'a plan.json to judge it by')
  .option('--only <ids>', "this delivery's scope, such as FR-001..FR-004,FR-009", collect)
  .option('--config <file>', "a config to use in place of the base's surety.yaml")
  .option('--trust-sign-offs', 'count sign-offs that arrive with the change')
  .action(async (spec: string, { json, ...options }: Json & Omit<AuditOptions, 'spec'>) => {
    const [{ audit }, { auditText }] = await Promise.all([
      import('../../runtime/operations/audit.ts'),
      import('../../report/text/audit.ts'),
    ]);
    printAnswer(await audit({ ...options, spec, signal: interruption(), onProgress: printProgress }), json, auditText);
  });
