import { auditRefusal } from '../../core/coverage/refusal.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { type ErrorDetails, SuretyError } from '../../core/errors.ts';
import { labelOf } from '../../core/spec/manifest.ts';
import { listSome, shellWord, shortSha } from '../../core/words.ts';
import { currentHead } from '../../git/base.ts';
import { tipOf } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { termsOf } from '../cycle/launch.ts';
import { type Mailbox, requireRun } from '../cycle/mailbox.ts';
import { relaunch } from '../cycle/relaunch.ts';
import { saveAudit } from '../feature-files.ts';
import { judge, type Watch } from '../judge.ts';
import type { RunInputs } from '../steps/context.ts';
import { trialOf } from '../steps/verify.ts';
import { advance, requireClearWay } from './advance.ts';
import { landedAt, recordMerged } from './landed.ts';
import { mergeResult, type Strategy } from './result.ts';
import { unlandedBeneath } from './stack.ts';

export interface Landing extends Watch {
  repo: Repository;
  mailbox: Mailbox;
  strategy: Strategy;
}

const refusal = (code: string, message: string, details: ErrorDetails) =>
  new SuretyError(code, message, { ...details, blocked: true });

/** Lands one feature on its base branch, or throws the reason why not. */
export async function land(landing: Landing, featureId: string): Promise<void> {
  const { repo, mailbox, onProgress } = landing;
  const { state } = await requireRun(mailbox, featureId);
  const tip = await tipOf(repo, state.branch);
  const landed = state.phase !== 'active' && (await landedAt(repo, state, tip));
  if (state.phase === 'merged' && (landed || tip === null)) return;
  if (landed) {
    // It was merged by hand, or a merge was killed just before it could say so.
    onProgress?.(`${featureId} has landed already.`);
    return mailbox.send(featureId, recordMerged(repo, featureId, landed));
  }
  await requireReady(repo, state);

  const checkedOut = (await currentHead(repo)).branch;
  const branch = state.base_ref ?? checkedOut;
  const from = branch && branch !== state.branch && (await tipOf(repo, branch));
  if (!from) {
    throw refusal('BASE_UNKNOWN', `There is no branch ${state.base_ref ?? 'checked out'} to merge ${featureId} into.`, {
      next: state.base_ref ? `git branch ${shellWord(state.base_ref)} <commit>` : 'git switch <branch>',
    });
  }

  const commit = await provenResult(landing, state, { branch, from }, branch === checkedOut);
  landing.signal?.throwIfAborted();
  await requireReady(repo, (await requireRun(mailbox, featureId)).state, state.head_sha);
  await advance(repo, { branch, from, to: commit });
  onProgress?.(`${branch} is now at ${shortSha(commit)}, with ${featureId}.`);
  await mailbox.send(featureId, recordMerged(repo, featureId, commit));
}

async function requireReady(repo: Repository, state: FeatureState, judged = state.head_sha): Promise<void> {
  const { feature_id, branch } = state;
  const id = shellWord(feature_id);
  if (state.phase === 'active' || state.halt) {
    throw refusal('FEATURE_NOT_READY', `${feature_id} is not ready.`, { next: `surety status ${id}` });
  }
  const tip = await tipOf(repo, branch);
  if (tip === judged) return;
  const how = tip ? `has moved since ${shortSha(judged)}, the commit that was verified` : 'has been deleted';
  throw refusal('EVIDENCE_STALE', `${branch} ${how}.`, { next: `surety resume ${id}` });
}

/** Builds the merge result, and judges that very commit by the spec and the rules as they are today. */
async function provenResult(
  { repo, mailbox, strategy, signal, onProgress }: Landing,
  state: FeatureState,
  { branch, from }: { branch: string; from: string },
  baseIsCheckedOut: boolean,
): Promise<string> {
  const { feature_id } = state;
  const resume = `surety resume ${shellWord(feature_id)}`;
  async function sendBack(code: string, message: string, details: ErrorDetails = { next: resume }) {
    await mailbox.send(feature_id, { type: 'merge_refused' });
    return refusal(code, message, details);
  }

  const beneath = await unlandedBeneath(repo, state, from);
  if (beneath.length > 0) {
    throw refusal('STACK_NOT_LANDED', `${feature_id} is built on ${listSome(beneath)}, which ${branch} lacks.`, {
      next: `surety merge ${[...beneath, feature_id].map(shellWord).join(' ')}`,
    });
  }
  const artifacts = artifactsOf(repo.root, feature_id);
  const launch = await relaunch(repo, feature_id);
  if (termsOf(launch, artifacts).scope !== state.terms.scope) {
    throw await sendBack('SPEC_CHANGED', specChange(artifacts.find(state.terms.inputs), launch.inputs));
  }
  const { commit, conflicts } = await mergeResult(repo, state, from, strategy);
  if (conflicts.length > 0) {
    throw await sendBack('MERGE_CONFLICT', `${feature_id} conflicts with ${branch} in ${listSome(conflicts)}.`);
  }
  await requireClearWay(repo, { branch, from, to: commit });

  onProgress?.(`Checking ${feature_id} as merged into ${branch}.`);
  const trial = await trialOf(state, { repo, artifacts, signal, onProgress }, launch.inputs, from, commit);
  // Another branch's copy of the spec may lack what the base's has gained.
  const audit = await judge({ ...trial, mode: 'merge', specIsPartOfChange: !baseIsCheckedOut });
  signal?.throwIfAborted();
  saveAudit(repo.root, audit);
  const objection = auditRefusal(audit);
  if (!objection) return commit;
  throw await sendBack(objection.code, `Merged into ${branch}, ${feature_id} would not hold. ${objection.message}`, {
    findings: objection.findings,
    next: [`surety explain ${shellWord(feature_id)}`, resume],
  });
}

function specChange(before: RunInputs | null, { manifest, location }: RunInputs): string {
  const known = new Set((before?.manifest ?? manifest).obligations.map(({ obligation_id }) => obligation_id));
  const fresh = manifest.obligations.filter(({ obligation_id }) => !known.has(obligation_id)).map(labelOf);
  const which = fresh.length > 0 ? ` New or reworded: ${listSome(fresh)}.` : '';
  return `The obligations of ${location.path} have changed since the feature was verified.${which}`;
}
