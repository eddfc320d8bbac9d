import { shellWord } from '../../core/words.ts';
import { page } from '../../report/text/layout.ts';
import type { SignedOff } from '../../runtime/operations/sign-off-desk.ts';
import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

function signedText({ feature_id, path, signed, resumable }: SignedOff): string {
  return page(
    signed.length > 0
      ? `Signed in ${path}. Commit it, so that CI and other machines see it.`
      : 'Nothing awaits a sign-off.',
    signed.map((line) => `  ✓ ${line}`),
    `Next: surety ${resumable ? 'resume' : 'audit'} ${shellWord(feature_id)}`,
  );
}

export const waiveCommand = command('waive', 'let obligations or findings go, as a person')
  .argument('<id>', 'a feature, or its spec')
  .argument('<targets...>', 'obligations, ranges such as FR-004..FR-007, or findings')
  .requiredOption('--reason <text>', 'why')
  .addOption(temporalOption())
  .action(
    async (feature: string, targets: string[], { json, temporal, reason }: Json & Temporal & { reason: string }) => {
      const { waive } = await import('../../runtime/operations/waive.ts');
      const result = await withBackend({ temporal, feature }, (backend) =>
        waive({ feature, targets, reason, ...backend }),
      );
      printAnswer(result, json, signedText);
    },
  );

export const kindCommand = command('kind', 'say, as a person, that obligations need other evidence than a new test')
  .argument('<id>', 'a feature, or its spec')
  .argument('<kind>', 'preserve, artifact, remove, manual or change')
  .argument('<targets...>', 'obligations, or ranges such as FR-004..FR-007')
  .addOption(temporalOption())
  .action(async (feature: string, kind: string, targets: string[], { json, temporal }: Json & Temporal) => {
    const { setKind } = await import('../../runtime/operations/set-kind.ts');
    const result = await withBackend({ temporal, feature }, (backend) =>
      setKind({ feature, kind, targets, ...backend }),
    );
    printAnswer(result, json, signedText);
  });

export const confirmCommand = command(
  'confirm',
  "agree, as a person, to a plan's kinds and deferrals, and to typed sign-offs",
)
  .argument('<id>', 'a feature, or its spec')
  .addOption(temporalOption())
  .action(async (feature: string, { json, temporal }: Json & Temporal) => {
    const { confirm } = await import('../../runtime/operations/confirm.ts');
    const result = await withBackend({ temporal, feature }, (backend) => confirm({ feature, ...backend }));
    printAnswer(result, json, signedText);
  });
