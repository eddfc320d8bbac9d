import { Argument, type Command } from 'commander';
import { answer } from '../../core/answer.ts';
import { command, type Json } from '../command.ts';
import { outlinesOf } from '../outline.ts';
import { printAnswer } from '../output.ts';

const WRITERS = {
  bash: async () => (await import('../completion/bash.ts')).bashScript,
  zsh: async () => (await import('../completion/zsh.ts')).zshScript,
  fish: async () => (await import('../completion/fish.ts')).fishScript,
};

export const completionCommand = command('completion', 'print a shell completion script')
  .addArgument(new Argument('<shell>', 'the shell that will read it').choices(Object.keys(WRITERS)))
  .action(async (shell: keyof typeof WRITERS, { json }: Json, self: Command) => {
    const script = (await WRITERS[shell]())(outlinesOf(self.parent ?? self));
    printAnswer(answer({ script }), json, () => script);
  });
