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
import { readHistory } from '../../store/history.ts';
import { type JournalEntry, readJournal } from '../../store/journal.ts';
import { localMailbox, type WithMailbox } from '../cycle/mailbox.ts';
import { lastAudit, lastManifest } from '../feature-files.ts';
import type { Inputs } from '../inputs.ts';
import { featureIdFrom } from '../known-features.ts';
import { enter, type Place } from '../operations/place.ts';
import { status } from '../operations/status.ts';
import { auditedObligations, pendingObligations } from './obligations.ts';
import { auditRow, runRow } from './rows.ts';

export interface ViewOptions extends Place, WithMailbox {
  feature: string;
}

/** A feature as its run left it, or else as it was last audited. */
export async function featureView(options: ViewOptions): Promise<FeatureView> {
  const { repo, cwd } = await enter(options);
  const id = featureIdFrom(repo, cwd, options.feature);
  const found = await (options.mailbox ?? localMailbox)(repo).look(id);
  if (found) {
    const reports: FeatureReport[] = [];
    await status({ ...options, onReport: (report) => reports.push(report) });
    const journal = await readHistory(repo.root, (database) => readJournal(database, id));
    return runView(repo.root, reports[0] as FeatureReport, found.state, journal ?? []);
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

function runView(root: string, report: FeatureReport, state: FeatureState, journal: JournalEntry[]): FeatureView {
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
      stages: stagesOf(journal.filter(({ cycle_id }) => cycle_id === state.cycle_id)),
      rounds: state.rounds,
      review_findings,
      questions: state.questions ? artifacts.get<StopDetail>(state.questions).lines : [],
      plan: plan && { summary: plan.summary, files: plan.files },
    },
    next: signOff ? [signOff] : summary.next_actions,
  };
}

/** An attempt that was made again after a crash shows once, as it last went. */
function stagesOf(journal: JournalEntry[]): StageView[] {
  const stages = new Map<string, StageView>();
  for (const { kind, attempt_id, role, reason, status, duration_ms, cost_usd, tokens, occurred_at } of journal) {
    if (!attempt_id || !role || kind === 'stage_result') continue;
    stages.set(attempt_id, {
      ...{ attempt_id, stage: role, reason, status, duration_ms },
      started_at: occurred_at - (duration_ms ?? 0),
      cost_usd: cost_usd ?? 0,
      tokens: tokens ?? 0,
    });
  }
  return [...stages.values()];
}
