import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { featuresText } from '../../report/text/features.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const statusCommand = command('status', 'show where each feature stands, or one in full')
  .argument('[id]', 'a feature')
  .action(async (feature: string | undefined, { json }: Json) => {
    const { status } = await import('../../runtime/operations/status.ts');
    const reports: FeatureReport[] = [];
    const result = await status({ feature, onReport: json ? undefined : (report) => reports.push(report) });
    const inFull = reports[0] && (await import('../../report/text/feature.ts')).featureText(reports[0]);
    printAnswer(result, json, ({ features }) => inFull ?? featuresText(features));
  });
