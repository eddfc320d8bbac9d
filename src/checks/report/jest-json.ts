import * as z from 'zod';
import { parseIfValid } from '../../core/parse-if-valid.ts';
import type { TestResult } from '../../core/proof/test-result.ts';
import type { Locate } from './locate.ts';

const JestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string(),
      assertionResults: z.array(
        z.object({
          title: z.string(),
          ancestorTitles: z.array(z.string()),
          status: z.string(),
          failing: z.boolean().nullish(),
          invocations: z.number().nullish(),
          duration: z.number().nullish(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

/** Jest writes JUnit XML only with a plug-in, and `--json` without one. Returns null for anything else. */
export function parseJestJson(text: string, locate: Locate): TestResult[] | null {
  const report = parseIfValid(JestReport, text);
  if (!report) return null;
  return report.testResults.flatMap(({ name, status, message, assertionResults }) => {
    const file = locate(name);
    const tests = assertionResults.map((test): TestResult => {
      const passed = test.status === 'passed' && !test.failing;
      const detail = test.failureMessages?.join('\n') ?? '';
      return {
        name: test.title,
        suites: test.ancestorTitles,
        className: '',
        file,
        status: test.status === 'failed' ? 'failed' : passed ? 'passed' : 'skipped',
        ...(test.status === 'failed' && {
          failure: { element: 'failure', type: '', message: detail.split('\n')[0] ?? '', detail },
        }),
        ...(passed && (test.invocations ?? 1) > 1 && { flaky: true }),
        seconds: typeof test.duration === 'number' ? test.duration / 1000 : null,
      };
    });
    if (status !== 'failed' || tests.some((test) => test.failure)) return tests;
    const failure = { element: 'error' as const, type: '', message: '', detail: message };
    return [
      ...tests,
      { name: file ?? name, suites: [], className: '', file, status: 'failed', failure, seconds: null },
    ];
  });
}
