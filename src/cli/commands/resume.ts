import { command, type Json } from '../command.ts';

export const resumeCommand = command('resume', 'go on with a feature that stopped, or with all unfinished ones')
  .argument('[id]', 'a feature')
  .action(async (feature: string | undefined, { json }: Json) => {
    const [{ resume }, { follow }] = await Promise.all([
      import('../../runtime/operations/resume.ts'),
      import('../follow.ts'),
    ]);
    await follow(json, (watch) => resume({ feature, ...watch }));
  });
