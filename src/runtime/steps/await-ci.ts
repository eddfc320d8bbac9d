import { setTimeout as sleep } from 'node:timers/promises';
import { type CiCheck, ciVerdict } from '../../core/cycle/ci-verdict.ts';
import type { CiEnded, Event } from '../../core/cycle/events.ts';
import type { FeatureState, Publication } from '../../core/cycle/state.ts';
import type { StopDetail } from '../../core/cycle/stops.ts';
import { duration, listSome, shortSha } from '../../core/words.ts';
import { isAncestor } from '../../git/objects.ts';
import { reportOn, requiredChecks } from '../../github/checks.ts';
import { connect, type GitHub } from '../../github/client.ts';
import { jobLog } from '../../github/job-log.ts';
import { readPull } from '../../github/pulls.ts';
import { Refusal } from '../../github/refusal.ts';
import { fetchBranch } from '../../github/remote.ts';
import { pullClosed, withoutSecrets } from '../code-host/connection.ts';
import { followOrigin } from '../code-host/follow-origin.ts';
import { inputsOf, type StepContext } from './context.ts';

const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 30_000;
/** GitHub creates checks some time after a push, and not all at once. */
const SILENCE_MS = 60_000;
const SETTLING_MS = 3000;
const MOST_LOGS = 5;
const LOG_CHARACTERS = 6000;

interface Wait {
  state: FeatureState;
  context: StepContext;
  github: GitHub;
  timeoutMs: number;
}

/** Waits for the code host's checks on the head commit, and for GitHub to say that the pull request can be merged. */
export async function awaitCi(state: FeatureState, context: StepContext): Promise<Event> {
  if (!state.publication) return unverified(context, 'There is no pull request for CI to run on.');
  const { repo, signal, onProgress } = context;
  const { ci_timeout: timeoutMs, pause_timeout } = inputsOf(state, context).config.limits;
  const github = await connect(repo, { pauseMs: Math.min(timeoutMs, pause_timeout), signal, onWait: onProgress });
  try {
    return await poll({ state, context, github, timeoutMs }, state.publication);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return unverified(context, error.message, error.body.suggested_next_actions);
  }
}

async function poll(wait: Wait, { number, url }: Publication): Promise<Event> {
  const { state, context, github, timeoutMs } = wait;
  const { head_sha } = state;
  const start = performance.now();
  let pull = await readPull(github, number);
  const required = await requiredChecks(github, pull.base.ref);
  let green = null as { checks: number; since: number } | null;

  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.5, SLOWEST_POLL_MS)) {
    const report = await reportOn(github, head_sha);
    // Read after the checks, so that they are known to be those of its head.
    pull = await readPull(github, number);
    if (pull.state === 'closed') throw pullClosed(url, state.feature_id);
    const change = await upstreamChange(wait, pull);
    if (change) return change;

    const verdict = ciVerdict(report, required);
    if (verdict.kind === 'failed') return failed(wait, verdict.checks);
    if (verdict.kind === 'inconclusive') {
      const ended = verdict.checks.map(({ name, word }) => `${name} (${word})`);
      return unverified(context, `These checks did not pass: ${listSome(ended)}.`, ['Run them again on GitHub.']);
    }
    const elapsed = performance.now() - start;
    const left = timeoutMs - elapsed;
    if (verdict.kind === 'silent' && (elapsed >= SILENCE_MS || left <= 0)) {
      const next = 'Have CI run on pull requests, or use the objective verified_change.';
      return unverified(context, `No check was reported on ${shortSha(head_sha)}, and that is not a pass.`, [next]);
    }

    const checks = report.checks.length;
    if (verdict.kind !== 'passed') green = null;
    else if (green?.checks !== checks) green = { checks, since: elapsed };
    const unsettled = green && required.length === 0 ? Math.min(green.since + SETTLING_MS - elapsed, left) : 0;
    const mergeable = pull.head.sha === head_sha && pull.mergeable !== null && pull.mergeable !== false;
    if (green && mergeable && unsettled <= 0) return { type: 'ci_ended', result: 'passed' };

    const others = green && !mergeable ? 'GitHub to say whether the branch can be merged' : 'checks to be reported';
    const awaited = verdict.kind === 'pending' ? listSome(verdict.awaited) : others;
    if (left <= 0)
      return unverified(
        context,
        `After ${duration(timeoutMs)} (limits.ci_timeout), Surety was still waiting for ${awaited}.`,
      );
    context.onProgress?.(`waiting for ${awaited}`);
    await sleep(Math.min(unsettled > 0 ? unsettled : pause, left), undefined, { signal: context.signal });
  }
}

/** The API lags behind a push, so git has the last word on both a moved head and a conflict. */
async function upstreamChange(
  { state, context, github }: Wait,
  pull: Awaited<ReturnType<typeof readPull>>,
): Promise<Event | null> {
  const { repo } = context;
  if (pull.head.sha !== state.head_sha) {
    const tip = await fetchBranch(repo, github, state.branch);
    return tip && tip !== state.head_sha ? followOrigin(state, context, github, { tip, base: pull.base.ref }) : null;
  }
  const base_tip = pull.mergeable === false && (await fetchBranch(repo, github, pull.base.ref));
  if (!base_tip || (await isAncestor(repo, base_tip, state.head_sha))) return null;
  return { type: 'ci_ended', result: 'conflicting', base_tip };
}

async function failed({ state, context, github }: Wait, checks: CiCheck[]): Promise<CiEnded> {
  const { config } = inputsOf(state, context);
  const findings = [];
  for (const [index, check] of checks.slice(0, 10 * MOST_LOGS).entries()) {
    const log = check.job !== null && index < MOST_LOGS ? await jobLog(github, check.job) : '';
    const safe = withoutSecrets({ ...check, log }, github, context.repo.root, config);
    findings.push({
      code: 'CI_FAILED',
      severity: 'blocking',
      subject: safe.name,
      message: `The CI check "${safe.name}" ended with ${safe.word} on ${shortSha(state.head_sha)}.`,
      detail: [safe.url, safe.summary.slice(0, 2000), safe.log.slice(-LOG_CHARACTERS)].filter(Boolean).join('\n'),
    });
  }
  return { type: 'ci_ended', result: 'failed', findings: context.artifacts.put(findings) };
}

function unverified({ artifacts }: StepContext, cause: string, next?: string[]): CiEnded {
  return {
    type: 'ci_ended',
    result: 'unverified',
    detail: artifacts.put({ lines: [cause], next } satisfies StopDetail),
  };
}
