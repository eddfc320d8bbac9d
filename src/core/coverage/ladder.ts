import type { EvidenceLevel } from '../config/policy.ts';
import type { TraceEntry } from '../plan/plan.ts';
import type { ObligationProof, Proof } from '../proof/evidence.ts';
import type { Kind } from '../sign-offs/kind.ts';
import { listSome } from '../words.ts';
import type { AuditEntry, GapClass, Status, Verdict } from './audit.ts';

/** What was observed about one obligation. */
export interface Observation {
  kind: Kind;
  level: EvidenceLevel;
  traceStatus: AuditEntry['trace_status'];
  /** What is wrong with an invalid trace. */
  traceFault: string | null;
  disposition: TraceEntry['disposition'];
  plannedPaths: string[];
  implemented: boolean;
  /** The manifest or the trace asks for verification. */
  verificationPlanned: boolean;
  missingTestPaths: string[];
  gateFault: { reason: string; unknown: boolean } | null;
  proof: ObligationProof | null;
  /** How a test names it. */
  citation: string;
}

export interface Rung {
  status: Status;
  verdict: Verdict;
  gap: GapClass | null;
  reason: string | null;
  nextStep: string | null;
  testsLacking?: boolean;
  awaitsChecks?: boolean;
}

const PASSING: Proof[] = ['passed', 'proven', 'held', 'depends', 'unaffected'];
const SUFFICIENT: Record<EvidenceLevel, Proof[]> = { paths: [], tests: PASSING, proof: ['proven', 'held', 'depends'] };

const needsTests = ({ kind, level }: Observation): boolean =>
  level !== 'paths' && (kind === 'change' || kind === 'preserve');

export const needsVerification = (seen: Observation): boolean =>
  needsTests(seen) || seen.kind === 'preserve' || (seen.kind === 'change' && seen.verificationPlanned);

/** The six-step ladder, from evidence alone. Sign-offs that let an obligation go are applied afterwards. */
export function climb(seen: Observation): Rung {
  const delivered = needsTests(seen) && Boolean(seen.proof?.delivered);
  if (seen.traceStatus === 'invalid') {
    return open('missing_trace', 'planning_gap', `It ${seen.traceFault}.`, 'Correct its entry in the plan.');
  }
  if (seen.traceStatus === 'missing' && !delivered) {
    return open('missing_trace', 'planning_gap', 'The plan does not trace it.', 'Add it to the plan_trace.');
  }
  if (seen.disposition !== 'in_scope') {
    return { status: seen.disposition, verdict: 'unconfirmed', gap: null, reason: null, nextStep: null };
  }
  if (seen.kind === 'manual') {
    const status = seen.implemented ? 'in_progress' : 'planned_only';
    return { status, verdict: 'unconfirmed', gap: null, reason: 'Only a person can check it.', nextStep: null };
  }
  if (!seen.implemented && !delivered && seen.kind !== 'preserve') {
    const reason =
      seen.plannedPaths.length > 0
        ? `Nothing changed in ${listSome(seen.plannedPaths, 3)} as planned.`
        : 'Nothing in the change implements it.';
    const isSkipped = seen.proof?.proof === 'untested' && seen.proof.tests.length > 0;
    if (!isSkipped) return open('planned_only', 'implementation_gap', reason, 'Build it.');
    return open(
      'planned_only',
      'implementation_gap',
      `${reason} ${seen.proof?.cause}`,
      'Build it, and make the test run.',
    );
  }
  return (needsVerification(seen) ? verificationGap(seen) : null) ?? verified(seen);
}

function verificationGap(seen: Observation): Rung | null {
  const lacking = (reason: string, nextStep: string): Rung => ({
    ...open('in_progress', 'verification_gap', reason, nextStep),
    testsLacking: true,
  });
  const proof = seen.proof?.proof ?? 'untested';
  // A check that failed kept the proof runs from being made, and that is the thing to say.
  const unjudged = proof === 'passed' && seen.gateFault !== null;
  const sufficient = seen.kind === 'preserve' ? PASSING : SUFFICIENT[seen.level];
  if (needsTests(seen) && !unjudged && !sufficient.includes(proof)) {
    const reason = seen.proof?.cause ?? 'No test that cites it ran.';
    const nextStep = seen.proof?.next_step ?? `Write a test with "${seen.citation}" in its name.`;
    return { ...lacking(reason, nextStep), testsLacking: proof !== 'failing' };
  }
  if (seen.missingTestPaths.length > 0 && proof !== 'held') {
    return lacking(`The planned test ${listSome(seen.missingTestPaths, 3)} does not exist.`, 'Write it.');
  }
  if (!seen.gateFault) return null;
  const { reason, unknown } = seen.gateFault;
  const nextStep = unknown ? 'Name a check of surety.yaml in its planned_verification.' : 'Make the check pass.';
  return { ...open('in_progress', 'verification_gap', reason, nextStep), awaitsChecks: !unknown };
}

function verified(seen: Observation): Rung {
  const proof = needsTests(seen) ? seen.proof?.proof : undefined;
  const doubted = proof === 'depends' && seen.kind === 'change' ? seen.proof : null;
  const [reason, nextStep] = [doubted?.cause ?? null, doubted?.next_step ?? null];
  return { status: 'verified', verdict: verdictOf(seen.kind, proof), gap: null, reason, nextStep };
}

function verdictOf(kind: Kind, proof: Proof | undefined): Verdict {
  if (proof === 'held') return 'held';
  if (kind === 'preserve') return 'preserved';
  if (proof === 'proven') return 'proven';
  return proof ? 'tested' : 'built';
}

function open(status: Status, gap: GapClass, reason: string, nextStep: string): Rung {
  return { status, verdict: 'open', gap, reason, nextStep };
}
