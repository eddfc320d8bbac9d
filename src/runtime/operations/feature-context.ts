import { type Answer, answer } from '../../core/answer.ts';
import { policyOf } from '../../core/config/config.ts';
import type { Policy } from '../../core/config/policy.ts';
import type { Audit } from '../../core/coverage/audit.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { citationOf } from '../../core/spec/citation.ts';
import type { Manifest } from '../../core/spec/manifest.ts';
import { noObligations } from '../../core/spec/no-obligations.ts';
import { takeInFromCheckout } from '../checkout-intake.ts';
import { lastAudit, saveManifests, specText } from '../feature-files.ts';
import { sidecarPlan, storedPlan } from '../plans.ts';
import { findSpec } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface FeatureContext {
  feature_id: string;
  spec_path: string;
  policy: Pick<Policy, 'mode' | 'evidence'>;
  /** The names that a trace's `planned_verification` may use. */
  checks: string[];
  how_to_cite: string;
  next_plan_version: number;
  spec: string;
  bootstrap_manifest: Manifest;
  /** Null until the obligations are promoted. */
  verified_manifest: Manifest | null;
  plan: Plan | null;
  /** The gaps that the last audit left open. Null when this text of the spec has had no audit. */
  spec_traceability_audit: Audit['spec_traceability_audit'] | null;
}

/** What a planner or a builder needs to know of a feature. The first call generates its manifests. */
export async function featureContext(options: Place & { spec: string }): Promise<Answer<FeatureContext>> {
  const { repo, cwd } = await enter(options);
  const spec = findSpec(repo, cwd, options.spec);
  const intake = await takeInFromCheckout(repo, spec);
  saveManifests(repo.root, intake);

  const { feature_id, location, manifest, config } = intake.inputs;
  const { mode, evidence } = policyOf(config);
  const isVerified = manifest.artifact_type === 'verified';
  const plan = storedPlan(repo.root, feature_id) ?? sidecarPlan(repo.root, spec);
  const audit = lastAudit(repo.root, feature_id);
  const [first] = manifest.obligations;
  const context: FeatureContext = {
    feature_id,
    spec_path: location.path,
    policy: { mode, evidence },
    checks: Object.keys(config.checks),
    how_to_cite: first ? howToCite(citationOf(feature_id, first)) : '',
    next_plan_version: (plan?.plan_version ?? 0) + 1,
    spec: specText(spec),
    bootstrap_manifest: isVerified ? intake.proposal.bootstrapManifest : manifest,
    verified_manifest: isVerified ? manifest : null,
    plan,
    spec_traceability_audit: audit?.spec.sha256 === manifest.spec_sha256 ? audit.spec_traceability_audit : null,
  };
  return answer(context, first ? null : noObligations(location.path, manifest));
}

const howToCite = (example: string) =>
  `Put the obligation in the name of each test for it, or of its suite, as in "${example} …". ` +
  'Any case and separator will do. A comment or a skipped test does not count. ' +
  'Assert real values: a test that still passes with the code emptied proves nothing.';
