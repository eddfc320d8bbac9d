import type { Audit } from '../../core/coverage/audit.ts';
import { publicationKey } from '../../core/cycle/decide.ts';
import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { summarise } from '../../core/cycle/summary.ts';
import { isAncestor } from '../../git/objects.ts';
import { connect, type GitHub } from '../../github/client.ts';
import { type Comment, findPull, keepComment, openPull } from '../../github/pulls.ts';
import { fetchBranch, pushCommit } from '../../github/remote.ts';
import { inertText, markdownText } from '../../report/markdown.ts';
import { branchTaken } from '../code-host/check-in.ts';
import { coverageComment, isCoverageComment } from '../code-host/comment.ts';
import { pullClosed, trustedAuthors, withoutSecrets } from '../code-host/connection.ts';
import { followOrigin } from '../code-host/follow-origin.ts';
import { issueAt } from '../code-host/issue-name.ts';
import { specText } from '../feature-files.ts';
import { reviewItems } from '../feature-report.ts';
import { inputsOf, planOf, type StepContext } from './context.ts';

/** Makes GitHub show the feature as it stands. Each part looks before it writes, so a repeat posts nothing twice. */
export async function publish(state: FeatureState, context: StepContext): Promise<Event> {
  const { repo, artifacts, signal, onProgress } = context;
  const { branch, head_sha, publication, halt } = state;
  const { config } = inputsOf(state, context);
  const github = await connect(repo, { pauseMs: config.limits.pause_timeout, signal, onWait: onProgress });
  const found = await findPull(github, branch);
  if (publication && !found) throw pullClosed(publication.url, state.feature_id);

  // What a stage left unfinished, and no audit has seen, stays on this machine.
  let pushed = publication?.head_sha ?? head_sha;
  if (state.audit?.head_sha === head_sha) {
    const tip = await push(state, context, github);
    if (tip === head_sha) pushed = head_sha;
    else if (!found) throw branchTaken(branch);
    else if (!halt) return followOrigin(state, context, github, { tip, base: found.base.ref });
  }

  const audit = auditToShow(state, context);
  const pull =
    found ??
    (await openPull(github, { head: branch, base: state.base_ref, ...describe(state, context, github, audit) }));
  if (audit) {
    const quoted = withoutSecrets({ audit, findings: reviewItems(state, artifacts) }, github, repo.root, config);
    const body = coverageComment({
      ...quoted,
      state,
      repo: `${github.here.owner}/${github.here.repo}`,
      pull: pull.number,
    });
    const trusted = await trustedAuthors(github, config);
    const pick = (comments: Comment[]) =>
      trusted.flatMap((login) => comments.filter(({ author, body }) => author === login && isCoverageComment(body)))[0];
    await keepComment(github, pull.number, body, pick);
  }
  return {
    type: 'published',
    publication: { key: publicationKey(state), head_sha: pushed, number: pull.number, url: pull.html_url },
  };
}

/** Pushes the head unless someone else has moved the branch, and returns origin's tip. */
async function push({ branch, head_sha, publication }: FeatureState, { repo }: StepContext, github: GitHub) {
  const tip = await fetchBranch(repo, github, branch);
  // A commit that a person has taken off the branch is not put back.
  const pushedBefore = publication?.head_sha === head_sha;
  if (tip && (tip === head_sha || pushedBefore || !(await isAncestor(repo, tip, head_sha)))) return tip;
  if (await pushCommit(repo, github, head_sha, branch)) return head_sha;
  return (await fetchBranch(repo, github, branch)) ?? Promise.reject(branchTaken(branch));
}

/** The last audit under the feature's own conclusion, which an open finding or a later commit lowers. */
function auditToShow(state: FeatureState, { artifacts }: StepContext): Audit | null {
  if (!state.audit) return null;
  const audit = artifacts.get<Audit>(state.audit.artifact);
  const { conclusion } = summarise(state);
  return conclusion === audit.conclusion ? audit : { ...audit, conclusion, blocked: true };
}

function describe(state: FeatureState, context: StepContext, github: GitHub, audit: Audit | null) {
  const inputs = inputsOf(state, context);
  const heading = /^# +(?:Feature Specification: *)?(\S.*)/m.exec(specText(inputs))?.[1] ?? state.feature_id;
  const quoted = withoutSecrets(
    { heading, summary: planOf(state, context)?.summary },
    github,
    context.repo.root,
    inputs.config,
  );
  const issue = issueAt(state.spec_path);
  const reference = issue && `${issue.place ? `${issue.place.owner}/${issue.place.repo}` : ''}#${issue.number}`;
  const lines = [
    reference
      ? `${audit?.rollup.verdicts.remaining ? 'Part of' : 'Closes'} ${reference}.`
      : `Spec: ${markdownText(state.spec_path)}`,
    quoted.summary && `Plan: ${markdownText(quoted.summary, 2000)}`,
    'Surety keeps a comment below that shows what is proven of each requirement.',
  ];
  // A title is not Markdown, but it becomes the message of a squash merge.
  const title = inertText(quoted.heading, 100).replaceAll('<', '<\u200b');
  return { title, body: lines.filter(Boolean).join('\n\n') };
}
