import type { Audit } from '../../core/coverage/audit.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { StopDetail } from '../../core/cycle/stops.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Plan } from '../../core/plan/plan.ts';
import type { Manifest } from '../../core/spec/manifest.ts';
import { shellWord } from '../../core/words.ts';
import type { FeatureView, StageView } from '../../report/html/view.ts';
import { nextCommand } from '../../report/verdicts.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { localMailbox, requireRun, type WithMailbox } from '../cycle/mailbox.ts';
import { lastAudit, lastManifest } from '../feature-files.ts';
import { describeFeature } from '../feature-report.ts';
import type { Inputs } from '../inputs.ts';
import { featureIdFrom } from '../known-features.ts';
import { enter, type Place } from '../operations/place.ts';
import { auditedObligations, pendingObligations } from './obligations.ts';
import { auditRow, runRow } from './rows.ts';
import { stagesOf } from './stages.ts';

export interface ViewOptions extends Place, WithMailbox {
  feature: string;
}

/** A feature as its run left it, or else as it was last audited. */
export async function featureView(options: ViewOptions): Promise<FeatureView> {
  const { repo, cwd } = await enter(options);
  const id = featureIdFrom(repo, cwd, options.feature);
  const mailbox = (options.mailbox ?? localMailbox)(repo);
  const [listed] = await mailbox.list(id);
  if (listed) {
    const { state } = await requireRun(mailbox, id);
    const report = describeFeature(repo.root, listed.summary, state, listed.tip);
    return runView(repo.root, report, state, await stagesOf(repo.root, state));
  }
  const audit = lastAudit(repo.root, id);
  if (audit) return auditView(audit, lastManifest(repo.root, id));
  throw new SuretyError('NO_AUDIT', `${id} has not been run or audited yet.`, {
    next: `surety audit ${shellWord(id)}`,
  });
}

export function auditView(audit: Audit, manifest: Manifest | null): FeatureView {
  return {
    row: auditRow(audit),
    spec_path: audit.spec.path,
    obligations: auditedObligations(audit, manifest),
    audit: auditFacts(audit),
    run: null,
    next: [nextCommand(audit) ?? []].flat(),
  };
}

function auditFacts({ base_sha, head_sha, evidence, findings, checks }: Audit): FeatureView['audit'] {
  return { base_sha, head_sha, evidence, findings, checks };
}

function runView(root: string, report: FeatureReport, state: FeatureState, stages: StageView[]): FeatureView {
  const { summary, audit, review_findings } = report;
  const artifacts = artifactsOf(root, state.feature_id);
  const { manifest } = artifacts.get<Inputs>(state.terms.inputs);
  const plan = state.plan && !audit ? artifacts.get<Plan>(state.plan.artifact) : null;
  const signOff = summary.stop_reason === 'sign_off_wanted' && audit && nextCommand(audit);
  return {
    row: runRow(summary),
    spec_path: summary.spec_path,
    obligations: audit ? auditedObligations(audit, manifest) : pendingObligations(manifest, plan),
    audit: audit && auditFacts(audit),
    run: {
      summary,
      stages,
      rounds: state.rounds,
      review_findings,
      questions: state.questions ? artifacts.get<StopDetail>(state.questions).lines : [],
      plan: plan && { summary: plan.summary, files: plan.files },
    },
    next: signOff ? [signOff] : summary.next_actions,
  };
}
