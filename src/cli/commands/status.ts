import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { featuresText } from '../../report/text/features.ts';
import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const statusCommand = command('status', 'show where each feature stands, or one in full')
  .argument('[id]', 'a feature')
  .addOption(temporalOption())
  .action(async (feature: string | undefined, { json, temporal }: Json & Temporal) => {
    const { status } = await import('../../runtime/operations/status.ts');
    const reports: FeatureReport[] = [];
    const onReport = json ? undefined : (report: FeatureReport) => reports.push(report);
    const result = await withBackend({ temporal, feature }, (backend) => status({ feature, onReport, ...backend }));
    const inFull = reports[0] && (await import('../../report/text/feature.ts')).featureText(reports[0]);
    printAnswer(result, json, ({ features, audited }) => inFull ?? featuresText(features, audited));
  });
