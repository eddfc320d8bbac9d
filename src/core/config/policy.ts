import * as z from 'zod';
import { Confidence } from '../spec/manifest.ts';

export const EvidenceLevel = z.enum(['paths', 'tests', 'proof']);
export type EvidenceLevel = z.infer<typeof EvidenceLevel>;

export const Mode = z.enum(['off', 'report_only', 'enforce']);
export type Mode = z.infer<typeof Mode>;

export const Policy = z.strictObject({
  mode: Mode.default('report_only').describe('Whether gaps are ignored, reported, or block'),
  auto_promote: z
    .union([
      z.boolean(),
      z.strictObject({ min_confidence: Confidence.default('high'), rules: z.array(z.string()).optional() }),
    ])
    .default(false)
    .describe('Whether extracted obligations become enforceable without a person accepting them'),
  allow_relabel: z.boolean().default(false).describe('Whether a revision may take an obligation out of scope'),
  block_on_verification_missing: z.boolean().default(false).describe('Whether built but untested work blocks'),
  evidence: EvidenceLevel.default('paths').describe('What an obligation needs to count as verified'),
  block_on_missing_trace: z.boolean().default(true).describe('Whether an obligation that the plan omits blocks'),
  require_manifest_for_new_specs: z.boolean().default(true),
  allow_legacy_specs_without_manifest: z.boolean().default(true),
});
export type Policy = z.infer<typeof Policy>;
