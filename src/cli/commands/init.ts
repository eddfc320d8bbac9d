import { command, type Json } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printProgress } from '../output.ts';

export const initCommand = command('init', 'detect the agent, set-up and test runner, and write surety.yaml')
  .option('--no-check', 'do not try the checks')
  .option('--force', 'replace an existing surety.yaml')
  .action(async ({ json, ...options }: Json & { check: boolean; force?: boolean }) => {
    const [{ init }, { initAnswer, initText }] = await Promise.all([
      import('../../runtime/operations/init.ts'),
      import('../set-up.ts'),
    ]);
    const ask = process.stdin.isTTY && process.stdout.isTTY && !json ? (await import('../ask.ts')).ask : undefined;
    const result = await init({ ...options, ask, signal: interruption(), onProgress: printProgress });
    printAnswer(initAnswer(result), json, initText);
  });
