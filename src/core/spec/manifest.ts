import * as z from 'zod';
import { Finding } from '../finding.ts';

export const Category = z.enum([
  'artifact',
  'endpoint',
  'workflow',
  'behavior',
  'integration',
  'contract',
  'verification',
]);
export type Category = z.infer<typeof Category>;

export const Confidence = z.enum(['high', 'medium', 'low']);
export type Confidence = z.infer<typeof Confidence>;

export const Scenario = z.object({ title: z.string(), text: z.string(), line: z.int() });
export type Scenario = z.infer<typeof Scenario>;

export const Obligation = z.object({
  obligation_id: z.string(),
  /** The spec's own name for it: `FR-003`, `2.3`. */
  source_id: z.string().nullable(),
  /** The requirement on one line, without its source id. */
  title: z.string(),
  category: Category,
  source_ref: z.string(),
  verification_hint: z.string().optional(),
  /** Body text and sub-items that belong to the requirement. */
  notes: z.string().optional(),
  scenarios: z.array(Scenario).optional(),
  /** Set when the spec itself says so, as OpenSpec's REMOVED section does. */
  kind: z.literal('remove').optional(),
  generated_from: z.object({ path: z.string(), line: z.int(), heading: z.string().optional() }),
  generation_rule: z.string(),
  generation_confidence: Confidence,
  /** In a verified manifest: this one did not qualify for promotion, and never blocks. */
  advisory: z.boolean().optional(),
});
export type Obligation = z.infer<typeof Obligation>;

export const Manifest = z.object({
  feature_id: z.string(),
  manifest_version: z.int(),
  artifact_type: z.enum(['bootstrap', 'verified']),
  verification_basis: z.enum(['structured_spec', 'explicit_acceptance', 'policy_approved_auto_promotion']).optional(),
  /** Of the spec's normalised text. */
  spec_sha256: z.string(),
  obligations: z.array(Obligation),
  findings: z.array(Finding),
});
export type Manifest = z.infer<typeof Manifest>;

/** What people call an obligation. */
export const labelOf = (obligation: { obligation_id: string; source_id: string | null }): string =>
  obligation.source_id ?? obligation.obligation_id;

export const idsOf = (obligations: readonly { obligation_id: string }[]): string[] =>
  obligations.map(({ obligation_id }) => obligation_id);

export const isEnforceable = (manifest: Manifest, obligation: Obligation): boolean =>
  manifest.artifact_type === 'verified' && !obligation.advisory;

/** The rules of obligations that a person listed, which need no further promotion. */
export const INVENTORY_RULE = 'obligation_inventory';
export const SIDECAR_RULE = 'sidecar_manifest';
/** From a sidecar that no person wrote. It was not read from the spec, so no policy promotes it. */
export const SIDECAR_PROPOSAL_RULE = 'sidecar_proposal';

/** The words by which a test may cite an obligation that has no source id: its own heading, or else its text. */
export function citableHeading(obligation: Obligation): string | null {
  if (obligation.source_id !== null) return null;
  const words = obligation.generated_from.heading ?? obligation.title;
  // A step called "Tests" would be cited by any suite with that word in its name.
  const isOneWord = /^[\p{Script=Latin}]+$/u.test(words);
  return isOneWord && obligation.generation_rule !== 'openspec_requirement' ? null : words;
}
