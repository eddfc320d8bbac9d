import type { Policy } from '../config/policy.ts';
import { type Finding, isBlocking } from '../finding.ts';
import { count, listSome } from '../words.ts';
import { HOW_TO_ENFORCE } from './doubts.ts';
import {
  Confidence,
  INVENTORY_RULE,
  labelOf,
  type Manifest,
  type Obligation,
  SIDECAR_PROPOSAL_RULE,
  SIDECAR_RULE,
} from './manifest.ts';

type Basis = NonNullable<Manifest['verification_basis']>;

export interface Promotion {
  verifiedManifest: Manifest | null;
  promoted: boolean;
  promotion_basis: Basis | null;
  blocking_findings: Finding[];
  advisory_findings: Finding[];
}

interface PromotionInput {
  bootstrapManifest: Manifest;
  policy: Policy;
  /** The `OBL-` ids that a person has accepted. */
  accepted: ReadonlySet<string> | 'all';
}

/** The verification port: decides which of a proposal's obligations may be enforced, and on what basis. */
export function promoteManifest({ bootstrapManifest: manifest, policy, accepted }: PromotionInput): Promotion {
  const blocking_findings = manifest.findings.filter(isBlocking);
  const doubted = new Set(manifest.findings.map(({ obligation_id }) => obligation_id));
  const basisOf = (obligation: Obligation): Basis | null => {
    if ([INVENTORY_RULE, SIDECAR_RULE].includes(obligation.generation_rule)) return 'structured_spec';
    if (accepted === 'all' || accepted.has(obligation.obligation_id)) return 'explicit_acceptance';
    const isConflicted = blocking_findings.length > 0 || doubted.has(obligation.obligation_id);
    return !isConflicted && qualifies(obligation, policy) ? 'policy_approved_auto_promotion' : null;
  };

  const bases = manifest.obligations.map(basisOf);
  // A manifest rests on the weakest basis that any of its obligations does.
  const weakestFirst: Basis[] = ['policy_approved_auto_promotion', 'explicit_acceptance', 'structured_spec'];
  const promotion_basis = weakestFirst.find((basis) => bases.includes(basis)) ?? null;
  const left = manifest.obligations.filter((_, index) => !bases[index]);
  const named = left.length > 0 ? [notPromoted(left, promotion_basis !== null)] : [];
  const verifiedManifest: Manifest | null = promotion_basis && {
    ...manifest,
    artifact_type: 'verified',
    verification_basis: promotion_basis,
    obligations: manifest.obligations.map((obligation, index) =>
      bases[index] ? obligation : { ...obligation, advisory: true },
    ),
  };
  return {
    verifiedManifest,
    promoted: verifiedManifest !== null,
    promotion_basis,
    blocking_findings,
    advisory_findings: [...manifest.findings.filter((finding) => !isBlocking(finding)), ...named],
  };
}

function qualifies({ generation_confidence, generation_rule }: Obligation, { auto_promote }: Policy): boolean {
  if (!auto_promote || generation_rule === SIDECAR_PROPOSAL_RULE) return false;
  const { min_confidence = 'high', rules = undefined } = auto_promote === true ? {} : auto_promote;
  const highestFirst = Confidence.options;
  const isConfident = highestFirst.indexOf(generation_confidence) <= highestFirst.indexOf(min_confidence);
  return isConfident && (rules?.includes(generation_rule) ?? true);
}

function notPromoted(left: Obligation[], othersWere: boolean): Finding {
  const amount = count(left.length, 'obligation');
  return {
    code: othersWere ? 'SPEC_OBLIGATIONS_ADVISORY' : 'SPEC_NOT_PROMOTED',
    severity: 'reservation',
    message: othersWere
      ? `Advisory until a person accepts them, ${amount}: ${listSome(left.map(labelOf), 20)}.`
      : `Surety cannot enforce yet: nobody has accepted the ${amount} that it inferred.`,
    next_step: HOW_TO_ENFORCE,
    requires_human: true,
  };
}
