import * as z from 'zod';
import { Conclusion } from '../execution/conclusion.ts';
import { Finding } from '../finding.ts';
import { Audit } from './audit.ts';

const AuditedSpec = z.object({
  feature_id: z.string(),
  /** The hash is of the file's bytes, as `sha256sum` gives it. */
  files: z.array(z.object({ path: z.string(), sha256: z.string() })),
});
export type AuditedSpec = z.infer<typeof AuditedSpec>;

/** One change, audited against each spec that it belongs to. There may be none. */
export const ChangeAudit = z.object({
  base_sha: z.string(),
  head_sha: z.string(),
  /** Differs from `head_sha` when that is a snapshot of uncommitted work. */
  checked_out_sha: z.string(),
  /** The worst of the audits', and `not_verified` when there is none. */
  conclusion: Conclusion,
  specs: z.array(AuditedSpec),
  audits: z.array(Audit),
  /** Why there is no audit. */
  findings: z.array(Finding),
});
export type ChangeAudit = z.infer<typeof ChangeAudit>;

export const worstConclusion = (audits: Audit[]): Conclusion =>
  Conclusion.options.find((conclusion) => audits.some((audit) => audit.conclusion === conclusion)) ?? 'not_verified';
