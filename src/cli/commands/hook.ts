import { Command } from 'commander';
import { page } from '../../report/text/layout.ts';
import { BASE_OPTION, command, type Json, SPEC_ARGUMENT } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer } from '../output.ts';

const install = command('install', 'have Claude Code audit a spec whenever it tries to finish')
  .argument(...SPEC_ARGUMENT)
  .option(...BASE_OPTION)
  .action(async (spec: string, { json, base }: Json & { base?: string }) => {
    const { installHook } = await import('../../runtime/operations/hook.ts');
    printAnswer(await installHook({ spec, base }), json, ({ feature_id, path, enforces }) =>
      page(
        `Claude Code will audit ${feature_id} whenever it tries to finish. The hook is in ${path}.`,
        !enforces &&
          '  ! Gaps send it back only under `mode: enforce` with promoted obligations, as `surety init` sets up.',
        'Next: start Claude Code here. When the feature is done, run `surety hook uninstall`.',
      ),
    );
  });

const uninstall = command('uninstall', 'remove the hook, and keep the other settings')
  .argument('[spec]', 'may be left out, since a checkout has one hook')
  .action(async (_: string | undefined, { json }: Json) => {
    const { uninstallHook } = await import('../../runtime/operations/hook.ts');
    printAnswer(await uninstallHook(), json, ({ path, changed }) =>
      page(changed ? `Removed the hook from ${path}.` : `${path} has no hook of Surety's.`),
    );
  });

const run = new Command('run')
  .description('what the hook runs: reads a Stop event on stdin, and answers it on stdout')
  .argument('<spec>', 'a spec, from the top of the repository')
  .option(...BASE_OPTION)
  .action(async (spec: string, { base }: { base?: string }) => {
    const [{ onStop }, { text }] = await Promise.all([
      import('../../runtime/hook/stop.ts'),
      import('node:stream/consumers'),
    ]);
    const input = process.stdin.isTTY ? '' : await text(process.stdin);
    process.stdout.write(`${JSON.stringify(await onStop({ spec, base, input, signal: interruption() }))}\n`);
  });

export const hookCommand = new Command('hook')
  .description('keep Claude Code at work until a spec is met')
  .addCommand(install)
  .addCommand(uninstall)
  .addCommand(run);
