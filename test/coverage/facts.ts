import { parseConfig } from '../../src/core/config/config.ts';
import type { Facts } from '../../src/core/coverage/facts.ts';
import { outcomeWithoutRun } from '../../src/core/coverage/reproduction.ts';
import { holdingAny } from '../../src/core/plan/paths.ts';
import { resolveSignOffs } from '../../src/core/sign-offs/resolve.ts';
import { SignOffs } from '../../src/core/sign-offs/sign-offs.ts';

export interface World {
  manifest: any;
  plan: any;
  policy?: object;
  signOffs?: object;
  /** Paths that the change adds or modifies, and that exist at head. */
  written?: string[];
  deleted?: string[];
  check?: 'pass' | 'fail' | 'unverified';
  /** By obligation id. */
  proofs?: Record<string, string>;
}

/** The facts of an audit, without a repository. */
export function factsOf({
  manifest,
  plan,
  policy,
  signOffs,
  written = [],
  deleted = [],
  check = 'pass',
  proofs = {},
}: World): Facts {
  const config = parseConfig(
    JSON.stringify({
      checks: { test: { run: 'test', report: 'junit.xml' } },
      planning: { spec_traceability: { mode: 'enforce', block_on_verification_missing: true, ...policy } },
    }),
  );
  const proofOf = (proof: any) => ({
    proof,
    tests: [],
    cause: null,
    next_step: null,
    uncited_scenarios: [],
    delivered: proof === 'held',
  });
  return {
    specPath: 'spec.md',
    manifest,
    manifestRequired: false,
    enforcedAtBase: new Set(),
    config,
    signOffs: resolveSignOffs(SignOffs.parse(signOffs ?? {}), manifest),
    plan,
    base: 'a'.repeat(40),
    head: 'b'.repeat(40),
    changes: [
      ...written.map((path) => ({ path, status: 'added', touched: true }) as const),
      ...deleted.map((path) => ({ path, status: 'deleted', touched: true }) as const),
    ],
    exists: holdingAny(written),
    evidence: {
      checks: [outcomeWithoutRun('test', check, '')],
      proofs: new Map(Object.entries(proofs).map(([id, proof]) => [id, proofOf(proof)])),
      findings: [],
      uncitedTests: [],
      runs: [],
      reproduces: null,
    },
    findings: [],
  };
}

export function manifestOf(size: number, more: object = {}) {
  const obligations = Array.from({ length: size }, (_, n) => ({
    obligation_id: `OBL-00${n}`,
    source_id: `FR-00${n}`,
    title: `Requirement ${n}`,
    category: 'behavior',
    source_ref: 'Requirements',
    generated_from: { path: 'spec.md', line: n + 1 },
    generation_rule: 'inventory',
    generation_confidence: 'high',
    ...more,
  }));
  return {
    feature_id: 'f',
    manifest_version: 1,
    artifact_type: 'verified',
    spec_sha256: '',
    obligations,
    findings: [],
  };
}
