import type { Finding } from '../../core/finding.ts';
import { failedTests, outcomeOfCheck } from '../../core/proof/check-outcome.ts';
import type { CheckOutcome } from '../../core/proof/evidence.ts';
import { summaryOf } from '../../core/proof/failure.ts';
import type { Test } from '../../core/proof/locate.ts';
import { fullNameOf } from '../../core/proof/test-result.ts';
import { quoted } from '../../core/proof/verdict.ts';
import type { Context } from './context.ts';
import { failsAlikeOnBase } from './inherited.ts';

const inheritedFinding = (subject: string, message: string, path?: string | null): Finding => ({
  code: 'INHERITED_FAILURE',
  severity: 'blocking',
  message,
  subject,
  path: path ?? undefined,
  next_step: 'Fix it on the base branch, or waive this finding.',
  requires_human: true,
});

/** `inherited` are the failed tests that fail on the base too. */
export async function judgeChecks(
  { request, runner, heads }: Pick<Context, 'request' | 'runner' | 'heads'>,
  inherited: ReadonlySet<Test>,
): Promise<{ checks: CheckOutcome[]; findings: Finding[] }> {
  const checks: CheckOutcome[] = [];
  const findings: Finding[] = [];
  for (const head of heads) {
    const { name, check, result, tests, focus } = head;
    const outcome = {
      name,
      required: check.required,
      focused: focus !== undefined,
      ...outcomeOfCheck(result, tests, inherited),
    };
    checks.push(outcome);
    if (!check.required) continue;
    for (const test of failedTests(tests).filter((each) => inherited.has(each))) {
      findings.push(
        inheritedFinding(
          fullNameOf(test),
          `${quoted(fullNameOf(test))} fails on the base too: ${summaryOf(test)}`,
          test.file,
        ),
      );
    }
    if (request.level !== 'paths' && (await failsAlikeOnBase(runner, head))) {
      outcome.inherited = true;
      findings.push(inheritedFinding(name, `The check ${name} fails on the base in the same way.`));
    }
  }
  return { checks, findings };
}
