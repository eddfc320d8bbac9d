import packageFile from '../../package.json' with { type: 'json' };
import type { Audit } from '../core/coverage/audit.ts';
import type { AuditedSpec, ChangeAudit } from '../core/coverage/change-audit.ts';

function resultOf(audit: Audit, spec: AuditedSpec | undefined) {
  const { feature_id, conclusion, blocked, mode, evidence, plan, rollup } = audit;
  return {
    feature_id,
    spec: spec?.files.map(({ path, sha256 }) => ({ name: path, digest: { sha256 } })),
    manifest: audit.spec.manifest,
    plan: plan && { plan_version: plan.plan_version, digest: { sha256: plan.sha256 } },
    policy: { mode, evidence },
    conclusion,
    blocked,
    rollup,
    obligations: audit.entries.map(({ obligation_id, source_id, status, proof, verdict, tests, waiver }) => ({
      obligation_id,
      source_id,
      status,
      proof,
      verdict,
      tests: tests.map(({ name }) => name),
      waiver,
    })),
    checks: audit.checks.map(({ name, required, result, executed }) => ({ name, required, result, executed })),
    findings: audit.findings.map(({ code, severity, id, message }) => ({ code, severity, id, message })),
  };
}

/** An unsigned in-toto Statement v1. It holds no time, so the same audit gives the same bytes. */
export function auditInToto(change: ChangeAudit): string {
  const isSnapshot = change.head_sha !== change.checked_out_sha;
  const statement = {
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ name: isSnapshot ? 'snapshot of uncommitted work' : 'commit', digest: { gitCommit: change.head_sha } }],
    predicateType: 'urn:surety:audit:v1',
    predicate: {
      verifier: { name: 'surety', version: packageFile.version },
      conclusion: change.conclusion,
      base: { gitCommit: change.base_sha },
      snapshot_of: isSnapshot ? { gitCommit: change.checked_out_sha } : null,
      audits: change.audits.map((audit, index) => resultOf(audit, change.specs[index])),
      findings: change.findings,
    },
  };
  return `${JSON.stringify(statement)}\n`;
}
