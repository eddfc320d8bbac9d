import type { Answer } from '../core/answer.ts';
import type { FeatureReport } from '../core/cycle/feature-report.ts';
import { featureText } from '../report/text/feature.ts';
import { featuresText } from '../report/text/features.ts';
import type { DriveOptions, Features } from '../runtime/operations/drive-batch.ts';
import { interruption } from './interrupt.ts';
import { printAnswer } from './output.ts';
import { runDisplay } from './progress.ts';

/** Shows an operation that drives features while it goes, and then how they ended. */
export async function follow(
  json: boolean | undefined,
  operation: (watch: DriveOptions) => Promise<Answer<Features>>,
): Promise<void> {
  const { close, ...display } = runDisplay();
  const reports: FeatureReport[] = [];
  const result = await operation({
    ...display,
    signal: interruption(),
    onReport: (report) => reports.push(report),
  }).finally(close);
  printAnswer(result, json, ({ features }) =>
    reports[0] && reports.length === 1 ? featureText(reports[0]) : featuresText(features),
  );
}
