import { CONFIG_FILE, type Config } from '../../core/config/config.ts';
import { outcomeWithoutRun } from '../../core/coverage/reproduction.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { activeChecks, checkNameOf } from '../../core/execution/checks.ts';
import { authorizeCommand, bindCommand } from '../../core/execution/commands.ts';
import type { Finding } from '../../core/finding.ts';
import type { CheckOutcome } from '../../core/proof/evidence.ts';
import { abridge } from '../../core/words.ts';
import type { Artifacts } from '../../store/feature-folder.ts';

export const proposedCommands = ({ proposals }: Pick<FeatureState, 'proposals'>, artifacts: Artifacts): string[] =>
  proposals.flatMap((id) => artifacts.get<string[]>(id));

/** The execution plan holds only the hashes of commands. Each runs only if today's config authorises it. */
export function rebindChecks(state: FeatureState, config: Config, artifacts: Artifacts) {
  const commands = new Map(proposedCommands(state, artifacts).map((command) => [bindCommand(command), command]));
  const proposedChecks: { name: string; argv: string[] }[] = [];
  const refusedChecks: CheckOutcome[] = [];
  const findings: Finding[] = [];
  const refuse = (name: string, message: string, next_step: string) => {
    refusedChecks.push(outcomeWithoutRun(name, 'unverified', 'It was not run.'));
    findings.push({
      code: 'CHECK_NOT_AUTHORISED',
      severity: 'blocking',
      subject: name,
      message,
      next_step,
      requires_human: true,
    });
  };

  for (const check of activeChecks(state.execution)) {
    const name = checkNameOf(check);
    if (check.provenance === 'project' && check.required && !Object.hasOwn(config.checks, name)) {
      refuse(
        name,
        `The check "${name}" was required when this run began, and ${CONFIG_FILE} no longer has it.`,
        'Put it back, or clean the feature and run it afresh.',
      );
    }
    if (check.provenance !== 'agent') continue;
    const command = commands.get(check.command) ?? '';
    const argv = authorizeCommand(command, config.allowed_commands);
    if (argv) proposedChecks.push({ name, argv });
    else {
      refuse(
        name,
        `An agent added the check \`${abridge(command, 200)}\`, which \`allowed_commands\` does not authorise.`,
        `If it should run, add its first words to \`allowed_commands\` in ${CONFIG_FILE}. It runs with no shell.`,
      );
    }
  }
  return { proposedChecks, refusedChecks, findings };
}
