import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';

export const resumeCommand = command('resume', 'go on with a feature that stopped, or with all unfinished ones')
  .argument('[id]', 'a feature')
  .addOption(temporalOption())
  .action(async (feature: string | undefined, { json, temporal }: Json & Temporal) => {
    const [{ resume }, { follow }] = await Promise.all([
      import('../../runtime/operations/resume.ts'),
      import('../follow.ts'),
    ]);
    await withBackend({ temporal, feature }, (backend) =>
      follow(json, (watch) => resume({ feature, ...backend, ...watch })),
    );
  });
