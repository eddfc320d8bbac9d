import { Command } from 'commander';
import packageFile from '../../package.json' with { type: 'json' };
import { answerCommand } from './commands/answer.ts';
import { auditCommand } from './commands/audit.ts';
import { cleanCommand } from './commands/clean.ts';
import { completionCommand } from './commands/completion.ts';
import { doctorCommand } from './commands/doctor.ts';
import { explainCommand } from './commands/explain.ts';
import { historyCommand } from './commands/history.ts';
import { hookCommand } from './commands/hook.ts';
import { initCommand } from './commands/init.ts';
import { linkCommand } from './commands/link.ts';
import { logsCommand } from './commands/logs.ts';
import { manifestCommand } from './commands/manifest.ts';
import { mcpCommand } from './commands/mcp.ts';
import { mergeCommand } from './commands/merge.ts';
import { planCommand } from './commands/plan.ts';
import { resumeCommand } from './commands/resume.ts';
import { runCommand } from './commands/run.ts';
import { confirmCommand, kindCommand, waiveCommand } from './commands/sign-off.ts';
import { statsCommand } from './commands/stats.ts';
import { statusCommand } from './commands/status.ts';
import { stopCommand } from './commands/stop.ts';
import { uiCommand } from './commands/ui.ts';
import { workerCommand } from './commands/worker.ts';

const GROUPS = {
  'Start here:': [initCommand, runCommand, auditCommand],
  'Look:': [statusCommand, explainCommand, manifestCommand, logsCommand, historyCommand, statsCommand, doctorCommand],
  'Steer:': [
    resumeCommand,
    stopCommand,
    answerCommand,
    confirmCommand,
    kindCommand,
    waiveCommand,
    linkCommand,
    planCommand,
    mergeCommand,
    cleanCommand,
  ],
  'Connect:': [uiCommand, mcpCommand, hookCommand, workerCommand, completionCommand],
};

export function createProgram(): Command {
  const program = new Command('surety')
    .description(packageFile.description)
    .version(packageFile.version)
    .option('--json', 'print one JSON object on stdout');
  for (const [heading, commands] of Object.entries(GROUPS)) {
    for (const command of commands) program.addCommand(command.helpGroup(heading));
  }
  // `--json` may come before or after the command's name.
  program.hook('preAction', (_, action) => void action.setOptionValue('json', program.opts().json));
  return throwingUsageErrors(program);
}

/** Usage errors then get the same form and exit status as any other bad input. */
function throwingUsageErrors(command: Command): Command {
  for (const inner of command.commands) throwingUsageErrors(inner);
  return command.exitOverride().configureOutput({ outputError() {} });
}
