import { command, type Json } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printProgress } from '../output.ts';

export const doctorCommand = command(
  'doctor',
  'check git, the agents, their logins, the config, the sandbox and the checks',
)
  .option('--no-check', 'do not try the checks')
  .action(async ({ json, check }: Json & { check: boolean }) => {
    const [{ doctor }, { doctorAnswer, doctorText }] = await Promise.all([
      import('../../runtime/operations/doctor.ts'),
      import('../set-up.ts'),
    ]);
    printAnswer(
      doctorAnswer(await doctor({ check, signal: interruption(), onProgress: printProgress })),
      json,
      doctorText,
    );
  });
