import type { AuditEntry } from '../../core/coverage/audit.ts';
import type { Proof } from '../../core/proof/evidence.ts';
import type { Mark, ObligationView } from './view.ts';

const BY_PROOF: Record<Proof, [tested: Mark, proven: Mark]> = {
  untested: ['no', 'not_judged'],
  failing: ['failing', 'not_judged'],
  passed: ['yes', 'not_judged'],
  held: ['yes', 'earlier'],
  unaffected: ['yes', 'unaffected'],
  depends: ['yes', 'depends'],
  proven: ['yes', 'yes'],
};

/** An obligation's row of the matrix. A cell says "yes" only for what the audit saw. */
export function marksOf(entry: AuditEntry, hasPlan: boolean): ObligationView['marks'] {
  const { trace_status, verdict, proof } = entry;
  const lacking = verdict === 'open' ? 'no' : verdict === 'unconfirmed' ? 'not_judged' : 'not_needed';
  const [tested, proven] = proof ? BY_PROOF[proof] : (['not_judged', 'not_judged'] as const);
  const wantsTests = entry.kind === 'change' || entry.kind === 'preserve';
  return {
    planned: trace_status === 'mapped' ? 'yes' : hasPlan ? lacking : 'no_plan',
    built: builtMark(entry, lacking),
    tested: tested !== 'no' ? tested : wantsTests ? lacking : 'not_needed',
    proven: entry.kind === 'change' || proven === 'earlier' ? proven : 'not_needed',
  };
}

function builtMark({ proof, kind, proposal, trace_status, implementation_evidence }: AuditEntry, lacking: Mark): Mark {
  if (proof === 'held') return 'earlier';
  if (kind === 'preserve' || kind === 'manual') return 'not_needed';
  if (proposal?.to === 'preserve' || proposal?.to === 'manual') return 'not_judged';
  // Without a trace, nothing says which files would have had to change.
  if (trace_status === 'missing' || trace_status === 'invalid') return 'not_judged';
  return implementation_evidence.planned_paths_touched ? 'yes' : lacking;
}
