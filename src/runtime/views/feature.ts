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
import { requireRun } from '../cycle/mailbox.ts';
import { featureFile, lastAudit, lastManifest } from '../feature-files.ts';
import { describeFeature } from '../feature-report.ts';
import type { Inputs } from '../inputs.ts';
import { featureIdFrom } from '../known-features.ts';
import { versionOf, viewCache } from './cache.ts';
import type { Source } from './features.ts';
import { auditedObligations, pendingObligations } from './obligations.ts';
import { auditRow, runRow } from './rows.ts';
import { stagesOf } from './stages.ts';

const recall = viewCache<FeatureView>(4);

/** A feature as its run left it, or else as it was last audited. */
export async function featureView({ repo, mailbox }: Source, name: string): Promise<FeatureView> {
  const { root } = repo;
  const id = featureIdFrom(repo, root, name);
  const [listed] = await mailbox.list(id);
  const file = featureFile(root, id, 'coverage-audit.json');
  if (listed) {
    const { state } = await requireRun(mailbox, id);
    const stages = await stagesOf(root, state);
    return recall(file, JSON.stringify([listed, state, stages]), () =>
      runView(root, describeFeature(root, listed.summary, state, listed.tip), state, stages),
    );
  }
  return recall(file, versionOf(file), () => {
    const audit = lastAudit(root, id);
    if (audit) return auditView(audit, lastManifest(root, id));
    throw new SuretyError('NO_AUDIT', `${id} has not been run or audited yet.`, {
      next: `surety audit ${shellWord(id)}`,
    });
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
