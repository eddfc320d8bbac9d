import type { Change } from '../core/change.ts';
import { type Config, policyOf, runsOnlyAtMerge } from '../core/config/config.ts';
import type { Audit } from '../core/coverage/audit.ts';
import { byproductsOf } from '../core/coverage/byproducts.ts';
import { computeAudit } from '../core/coverage/conclude.ts';
import { reproductionOutcome } from '../core/coverage/reproduction.ts';
import { committedState } from '../core/coverage/scope.ts';
import { subjectsOf } from '../core/coverage/subjects.ts';
import type { Finding } from '../core/finding.ts';
import { holdingAny } from '../core/plan/paths.ts';
import type { Plan } from '../core/plan/plan.ts';
import type { CheckOutcome } from '../core/proof/evidence.ts';
import { excusedBy, resolveSignOffs } from '../core/sign-offs/resolve.ts';
import { listFiles } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { readBaseSpec } from './base-spec.ts';
import { gatherEvidence } from './evidence/gather.ts';
import { featureFile } from './feature-files.ts';
import type { Inputs } from './inputs.ts';
import { paperworkOf, planFilesIn } from './paperwork.ts';

export interface Watch {
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

export interface Trial extends Watch {
  repo: Repository;
  inputs: Inputs;
  plan: Plan | null;
  base: string;
  head: string;
  changes: Change[];
  /** `merge` adds the checks that run only then. `fast` may run only the tests that matter to the change. */
  mode: 'fast' | 'full' | 'merge';
  /** The spec is the change's own, so what the change cut from it is a finding. */
  specIsPartOfChange?: boolean;
  /** Obligations of later slices. */
  later?: ReadonlySet<string>;
  proposedChecks?: { name: string; argv: string[] }[];
  /** Required checks that may not be run. */
  refusedChecks?: CheckOutcome[];
  /** A test must fail on the base. */
  hotfix?: boolean;
  findings?: Finding[];
}

export const checksFor = (config: Config, mode: Trial['mode']): Config['checks'] =>
  Object.fromEntries(Object.entries(config.checks).filter(([, check]) => mode === 'merge' || !runsOnlyAtMerge(check)));

/** Runs the checks on one commit and audits it. `audit`, `run` and `merge` all judge through here. */
export async function judge(trial: Trial): Promise<Audit> {
  const { repo, inputs, plan, base, head } = trial;
  const { manifest, feature_id } = inputs;
  const [baseSpec, files] = await Promise.all([
    readBaseSpec(repo, inputs, base, trial.changes),
    plan ? listFiles(repo, head) : [],
  ]);
  const signOffs = resolveSignOffs(inputs.signOffs, manifest);
  const excused = excusedBy(signOffs);
  const later = new Set([...(trial.later ?? [])].filter((id) => !excused.has(id)));
  for (const id of later) signOffs.remaining.add(id);

  const isPaperwork = paperworkOf(inputs, plan, baseSpec.paths);
  const isByproduct = byproductsOf(inputs.config);
  const changes = trial.changes.filter(({ path }) => !isPaperwork(path) && !isByproduct(path));
  const planFiles = plan && (await planFilesIn(repo, head, changes, plan));
  const evidence = await gatherEvidence({
    repo,
    config: { ...inputs.config, checks: checksFor(inputs.config, trial.mode) },
    featureId: feature_id,
    base,
    head,
    changes,
    level: policyOf(inputs.config).evidence,
    subjects: subjectsOf(manifest, plan, signOffs, baseSpec.obligations),
    proposedChecks: trial.proposedChecks ?? [],
    focused: trial.mode === 'fast',
    reproduction: trial.hotfix ?? false,
    logDir: featureFile(repo.root, feature_id, 'logs'),
    signal: trial.signal,
    onProgress: trial.onProgress,
  });
  const checks = [
    ...evidence.checks,
    ...(trial.refusedChecks ?? []),
    ...(trial.hotfix ? [reproductionOutcome(evidence.reproduces)] : []),
  ];

  return computeAudit({
    ...inputs,
    specPath: inputs.location.path,
    signOffs,
    plan,
    later,
    base,
    head,
    changes: changes.filter(({ path }) => !planFiles?.has(path)),
    enforcedAtBase: new Set(trial.specIsPartOfChange ? baseSpec.enforced : []),
    exists: holdingAny(files),
    evidence: { ...evidence, checks },
    findings: [
      ...inputs.findings,
      ...(trial.specIsPartOfChange ? baseSpec.findings : []),
      ...committedState(trial.changes),
      ...(trial.findings ?? []),
    ],
  });
}
