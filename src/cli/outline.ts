import type { Argument, Command, Option } from 'commander';

/** A command as completion scripts and the reference page need it. */
export interface Outline {
  /** "surety plan submit" */
  path: string;
  name: string;
  description: string;
  arguments: readonly Argument[];
  options: Option[];
  commands: Outline[];
}

/** The command and all below it, parents first. */
export function outlinesOf(command: Command): Outline[] {
  const flatten = (each: Outline): Outline[] => [each, ...each.commands.flatMap(flatten)];
  return flatten(outline(command, command.name()));
}

function outline(command: Command, path: string): Outline {
  const help = command.createHelp();
  const commands = help.visibleCommands(command).filter((each) => each.name() !== 'help');
  return {
    path,
    name: command.name(),
    description: command.description(),
    arguments: command.registeredArguments,
    options: help.visibleOptions(command),
    commands: commands.map((each) => outline(each, `${path} ${each.name()}`)),
  };
}
