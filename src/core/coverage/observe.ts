import { policyOf } from '../config/config.ts';
import { plansVerification, type TraceEntry } from '../plan/plan.ts';
import { traceReader } from '../plan/trace.ts';
import type { Kind } from '../sign-offs/kind.ts';
import { citationOf } from '../spec/citation.ts';
import type { Obligation } from '../spec/manifest.ts';
import { pathDeriver } from './derive-trace.ts';
import type { Facts } from './facts.ts';
import { gateFault } from './gates.ts';
import { changedAsPlanned } from './implementation.ts';
import type { Observation } from './ladder.ts';

const NO_VERIFICATION = /^(none|not[ _]required|n\/a|)$/i;

export interface Observer {
  entryOf(obligation: Obligation): TraceEntry | null;
  observe(obligation: Obligation, kind: Kind): Observation;
}

/** Reads an obligation's evidence through the plan's trace, or through a derived one when there is none. */
export function observer(facts: Facts): Observer {
  const { plan, config, evidence, manifest } = facts;
  const common = (obligation: Obligation, kind: Kind, entry: TraceEntry | null) => ({
    kind,
    level: policyOf(config).evidence,
    verificationPlanned:
      !NO_VERIFICATION.test(obligation.verification_hint?.trim() ?? '') || (entry !== null && plansVerification(entry)),
    missingTestPaths: entry?.planned_test_paths?.filter((path) => !facts.exists(path)) ?? [],
    gateFault: gateFault(entry?.planned_verification ?? [], config, evidence.checks),
    proof: evidence.proofs.get(obligation.obligation_id) ?? null,
    citation: citationOf(manifest.feature_id, obligation),
  });

  if (plan?.plan_trace) {
    const traceOf = traceReader(plan);
    const isBuilt = changedAsPlanned(plan, facts.changes);
    const entryOf = ({ obligation_id }: Obligation) => {
      const trace = traceOf(obligation_id);
      return trace.status === 'mapped' ? trace.entry : null;
    };
    const observe = (obligation: Obligation, kind: Kind): Observation => {
      const trace = traceOf(obligation.obligation_id);
      const entry = entryOf(obligation);
      return {
        ...common(obligation, kind, entry),
        traceStatus: trace.status,
        traceFault: trace.status === 'invalid' ? trace.fault : null,
        disposition: entry?.disposition ?? 'in_scope',
        plannedPaths: entry?.planned_paths ?? [],
        implemented: entry?.planned_paths.some(isBuilt) ?? false,
      };
    };
    return { entryOf, observe };
  }

  const derivePaths = pathDeriver(facts.changes, evidence);
  const observe = (obligation: Obligation, kind: Kind): Observation => {
    const seen = common(obligation, kind, null);
    const cited = Boolean(seen.proof?.tests.length || seen.proof?.delivered);
    const traced = cited || kind === 'artifact' || kind === 'remove' || kind === 'manual';
    const links = facts.signOffs.links.get(obligation.obligation_id) ?? [];
    const plannedPaths = traced && kind !== 'manual' ? derivePaths(obligation, kind, links) : [];
    return {
      ...seen,
      // A citation is all that ties it to the change, so the citing test has to pass at any level of evidence.
      level: seen.level === 'paths' ? 'tests' : seen.level,
      traceStatus: traced ? 'derived' : 'missing',
      traceFault: null,
      disposition: 'in_scope',
      plannedPaths,
      implemented: plannedPaths.length > 0,
    };
  };
  return { entryOf: () => null, observe };
}
