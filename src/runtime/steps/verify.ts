import type { Change } from '../../core/change.ts';
import { agentWork, digestAudit } from '../../core/cycle/audit-digest.ts';
import { resultsOf } from '../../core/cycle/check-results.ts';
import type { Verified } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { securityGate } from '../../core/execution/security-gate.ts';
import type { Finding } from '../../core/finding.ts';
import { laterObligations } from '../../core/plan/slices.ts';
import { idsOf } from '../../core/spec/manifest.ts';
import { sameText } from '../../core/words.ts';
import { changesBetween } from '../../git/changes.ts';
import { readFilesAt } from '../../git/objects.ts';
import { caughtLines } from '../../report/text/caught.ts';
import { saveAudit } from '../feature-files.ts';
import { checksFor, judge, type Trial } from '../judge.ts';
import { inputsOf, planOf, type RunInputs, type StepContext } from './context.ts';
import { rebindChecks } from './rebind-checks.ts';

/** Runs the checks and the audit on the feature's head commit. */
export async function verify(state: FeatureState, context: StepContext): Promise<Verified> {
  const inputs = inputsOf(state, context);
  const trial = await trialOf(state, context, inputs, state.base_sha, state.head_sha);
  const checks = Object.values(checksFor(inputs.config, 'full'));
  const slow = checks.filter(({ modes }) => !modes.includes('fast'));
  // A quick look that leaves out the tests would find every obligation untested.
  const seesTests = slow.length < checks.length && !slow.some(({ report }) => report);
  const canFocus = seesTests && (slow.length > 0 || checks.some(({ focus }) => focus));

  // The whole suite runs only once a quick look finds nothing left to build.
  let audit = await judge({ ...trial, mode: canFocus ? 'fast' : 'full' });
  const wasPartial = canFocus && (slow.length > 0 || audit.checks.some(({ focused }) => focused));
  const isBuilt = trial.later?.size === 0 && Object.values(agentWork(audit)).flat().length === 0;
  if (wasPartial && isBuilt) audit = await judge({ ...trial, mode: 'full' });
  saveAudit(context.repo.root, audit);
  for (const line of caughtLines(audit)) context.onNotice?.(`${state.feature_id}  ${line}`);

  const security = securityGate(
    trial.changes.map(({ path }) => path),
    inputs.config.execution.security_paths,
  );
  return {
    type: 'verified',
    audit: digestAudit(audit, context.artifacts.put(audit), state.terms.inputs),
    results: resultsOf(state.execution, audit),
    sensitive: security.required ? security.reason : null,
  };
}

/** How to judge a commit of this feature: with its plan, the checks that its agents added, and the run's own rules. */
export async function trialOf(
  state: FeatureState,
  context: StepContext,
  inputs: RunInputs,
  base: string,
  head: string,
): Promise<Omit<Trial, 'mode'>> {
  const { repo, signal, onProgress } = context;
  const plan = planOf(state, context);
  const changes = await changesBetween(repo, base, head);
  const later = laterObligations(plan, state.slice, idsOf(inputs.manifest.obligations));
  const { findings, ...checks } = rebindChecks(state, inputs.config, context.artifacts);
  findings.push(...(await contentFindings(state, context, inputs, head, changes)));
  const hotfix = state.execution.execution_profile === 'hotfix' && later.size === 0;
  return { repo, inputs, plan, base, head, changes, later, ...checks, hotfix, findings, signal, onProgress };
}

/** Rules that the branch would rewrite once merged, and conflict markers that a merge left in it. */
async function contentFindings(
  state: FeatureState,
  context: StepContext,
  { ruleTexts }: RunInputs,
  commit: string,
  changes: Change[],
) {
  const rules = changes.flatMap(({ path, touched }) => (touched && Object.hasOwn(ruleTexts, path) ? path : []));
  const conflicted = state.conflicts ? context.artifacts.get<string[]>(state.conflicts) : [];
  const texts = await readFilesAt(context.repo, commit, [...rules, ...conflicted]);
  const blocking = (code: string, path: string, message: string, next_step: string): Finding => ({
    code,
    severity: 'blocking',
    path,
    message,
    next_step,
  });
  return [
    ...rules
      .filter((path, index) => !sameText(texts[index], ruleTexts[path]))
      .map((path) =>
        blocking(
          'RULES_CHANGED',
          path,
          `The branch changes ${path}, which sets the rules that it is judged by.`,
          'Undo that change.',
        ),
      ),
    ...conflicted
      .filter((_, index) => /^(<{7}|>{7}) /m.test(texts[rules.length + index] ?? ''))
      .map((path) =>
        blocking(
          'CONFLICT_MARKERS',
          path,
          `${path} still has conflict markers.`,
          'Resolve the conflict, keeping what both sides meant.',
        ),
      ),
  ];
}
