import { Option } from 'commander';
import { markOf, outcomeWords } from '../../report/text/features.ts';
import { indented, page, table } from '../../report/text/layout.ts';
import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printProgress } from '../output.ts';

type Options = Json & Temporal & { squash?: boolean; rebase?: boolean };

export const mergeCommand = command('merge', 'verify the merge result, then move the base branch')
  .argument('<ids...>', 'ready features, which land one after another')
  .option('--squash', 'land each feature as one commit')
  .addOption(new Option('--rebase', "replay each feature's commits on the base").conflicts('squash'))
  .addOption(temporalOption())
  .action(async (features: string[], { json, temporal, squash, rebase }: Options) => {
    const { merge } = await import('../../runtime/operations/merge.ts');
    const strategy = squash ? 'squash' : rebase ? 'rebase' : 'merge';
    const result = await withBackend({ temporal, feature: features[0] }, (backend) =>
      merge({ features, strategy, signal: interruption(), onProgress: printProgress, ...backend }),
    );
    const { error } = result;
    printAnswer(result, json, (data) =>
      page(
        table(
          data.features.map((feature) =>
            feature.outcome === 'merged'
              ? [`${markOf(feature)} ${feature.feature_id}`, 'merged']
              : [`✗ ${feature.feature_id}`, 'not merged', outcomeWords(feature)],
          ),
          '  ',
        ),
        error && indented(error.message, 2),
        (error?.suggested_next_actions ?? ['surety clean']).map((next, index) => `${index ? 'Then' : 'Next'}: ${next}`),
      ),
    );
  });
