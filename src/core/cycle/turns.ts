import type { Event } from './events.ts';
import type { Outcome } from './outcome.ts';
import { isUnderWay } from './outcome.ts';
import type { FeatureState, Upstream } from './state.ts';
import type { TurnKind } from './steps.ts';

/** What one feature needs to know about another. */
export interface Peer {
  feature_id: string;
  /** `interrupted` when nothing drives it any more. */
  outcome: Outcome;
  /** For a merged feature, the commit in which it landed. */
  head_sha: string;
  base_ref?: string | null;
  /** Its plan's claims, once it has had its turn to build. */
  claims: readonly string[];
}

export type Turn = { go: Upstream[] } | { waitFor: string } | { neverReady: string };

/** A feature that waits for its dependencies holds nothing, or one of them might wait for it in turn. */
export function heldClaims({ turns, terms, phase, plan }: FeatureState): string[] {
  const awaitsOthers = terms.depends_on.length > 0 && !turns.includes('dependencies');
  return turns.includes('overlap') && phase !== 'merged' && !awaitsOthers ? (plan?.claims ?? []) : [];
}

/** Work that is bound for another branch is in nobody's way. */
export const asSeenFrom = (baseRef: string | null, peers: readonly Peer[]): Peer[] =>
  peers.map((peer) => (peer.base_ref === baseRef ? peer : { ...peer, claims: [] }));

/**
 * The scheduler's rule. A feature waits for those that it depends on, and for those that took their turn before it on
 * a file or contract that it needs. It is then built on top of them. An overlap with one that failed holds nobody up.
 * Whoever grants a turn must record it before judging the next.
 */
export function turnOf(
  kind: TurnKind,
  self: { feature_id: string; depends_on: readonly string[]; claims: readonly string[] },
  peers: readonly Peer[],
): Turn {
  const claims = new Set(self.claims);
  const earlier = peers.filter(({ feature_id, claims: held }) => {
    if (feature_id === self.feature_id) return false;
    return kind === 'dependencies' ? self.depends_on.includes(feature_id) : held.some((claim) => claims.has(claim));
  });
  const busy = earlier.find(isUnderWay);
  if (busy) return { waitFor: busy.feature_id };
  const done = earlier.filter(({ outcome }) => outcome === 'ready' || outcome === 'merged');
  const stuck = self.depends_on.find((id) => !done.some(({ feature_id }) => feature_id === id));
  if (stuck && kind === 'dependencies') return { neverReady: stuck };
  // A merged feature is part of the base now, though it may have landed after this one started.
  const onto = done.map(({ feature_id, head_sha, outcome }) => ({
    feature_id: outcome === 'ready' ? feature_id : null,
    head_sha,
  }));
  return { go: onto.toSorted((a, b) => Number(a.feature_id !== null) - Number(b.feature_id !== null)) };
}

/** What to record for a turn; null while the feature has to wait. */
export function turnEvent(kind: TurnKind, turn: Turn): Event | null {
  if ('waitFor' in turn) return null;
  if ('go' in turn) return { type: 'turn_granted', for: kind, onto: turn.go };
  return { type: 'step_failed', halt: { reason: 'dependency_not_ready', note: `It depends on ${turn.neverReady}.` } };
}

export function waitingWords(kind: TurnKind, awaited: string): string {
  const why = kind === 'overlap' ? 'whose plan shares a file or contract with this one' : 'which it depends on';
  return `waiting for ${awaited}, ${why}`;
}

/** A ring in `depends_on`, as the ids along it, or null. */
export function findDependencyCycle(dependencies: ReadonlyMap<string, readonly string[]>): string[] | null {
  const cleared = new Set<string>();
  function visit(id: string, path: string[]): string[] | null {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    if (cleared.has(id)) return null;
    cleared.add(id);
    for (const next of dependencies.get(id) ?? []) {
      const cycle = visit(next, [...path, id]);
      if (cycle) return cycle;
    }
    return null;
  }
  for (const id of dependencies.keys()) {
    const cycle = visit(id, []);
    if (cycle) return cycle;
  }
  return null;
}
