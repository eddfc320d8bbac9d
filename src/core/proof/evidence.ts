import * as z from 'zod';
import type { Finding } from '../finding.ts';
import type { Kind } from '../sign-offs/kind.ts';
import type { Obligation } from '../spec/manifest.ts';

export const Proof = z.enum(['untested', 'failing', 'held', 'passed', 'proven', 'unaffected', 'depends']);
export type Proof = z.infer<typeof Proof>;

export const RunName = z.enum(['head', 'without', 'hollow', 'twist', 'old_tests']);
export type RunName = z.infer<typeof RunName>;

/** `objected`: the test ran and its own expectation failed. `crashed`: it failed in any other way. */
export const TestOutcome = z.enum(['passed', 'objected', 'crashed', 'skipped', 'absent']);
export type TestOutcome = z.infer<typeof TestOutcome>;

export const TestEvidence = z.object({
  /** With the names of its suites. */
  name: z.string(),
  file: z.string().nullable(),
  runs: z.partialRecord(RunName, TestOutcome),
});
export type TestEvidence = z.infer<typeof TestEvidence>;

export const CheckOutcome = z.object({
  /** The name in `surety.yaml`, or the id that an agent proposed. */
  name: z.string(),
  required: z.boolean(),
  result: z.enum(['pass', 'fail', 'unverified']),
  /** Why it is not a pass, as a sentence; empty when it is one. */
  cause: z.string(),
  exit_code: z.int().nullable(),
  /** Tests that ran, when there is a report. */
  executed: z.int().nullable(),
  failed_tests: z.array(z.object({ name: z.string(), file: z.string().nullable(), message: z.string() })),
  /** The base fails in the same way, so the change is not at fault. */
  inherited: z.boolean(),
  /** Only the tests that matter to the change were run. */
  focused: z.boolean(),
  /** The redacted end of the output, when it did not pass. */
  output: z.string(),
});
export type CheckOutcome = z.infer<typeof CheckOutcome>;

export const RunRecord = z.object({ run: RunName, check: z.string(), duration_ms: z.int(), reused: z.boolean() });
export type RunRecord = z.infer<typeof RunRecord>;

export const UncitedTest = z.object({
  name: z.string(),
  file: z.string().nullable(),
  /** Null when no proof run was made. */
  needs_change: z.boolean().nullable(),
});
export type UncitedTest = z.infer<typeof UncitedTest>;

/** An obligation, with what the plan, the sign-offs and the base say about it. */
export interface Subject {
  obligation: Obligation;
  kind: Kind;
  /** False when it is outside this delivery, deferred or waived: it is judged, but no run is made for its sake. */
  wanted: boolean;
  /** Test names and test files. */
  links: string[];
  plannedTestPaths: string[];
  /** The base's copy of the spec has this obligation. */
  inBase: boolean;
  /** In the base's copy of the spec, its source id named different text. */
  sourceIdReused: boolean;
}

export interface ObligationProof {
  proof: Proof;
  tests: TestEvidence[];
  /** Why the proof is no stronger, as a sentence; null for `proven`, `held` and `passed`. */
  cause: string | null;
  /** What would close the gap. */
  next_step: string | null;
  uncited_scenarios: string[];
  /** The base has a test that cites it, whatever has become of that test. */
  delivered: boolean;
}

/** What running the checks on a change showed. */
export interface Evidence {
  checks: CheckOutcome[];
  /** By obligation id. Empty when no check has a report. */
  proofs: Map<string, ObligationProof>;
  findings: Finding[];
  /** Tests in changed files that cite no obligation. */
  uncitedTests: UncitedTest[];
  runs: RunRecord[];
  /** Some test fails on the base and passes at head; null when that was not looked for. */
  reproduces: boolean | null;
}
