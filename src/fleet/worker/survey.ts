import type { Peer } from '../../core/cycle/turns.ts';
import type { IndexCard, Refs } from '../origin/records.ts';
import type { Survey, Turns } from '../protocol.ts';
import { readStandings } from '../standings.ts';
import type { Link } from '../temporal.ts';

/** The features that bear on the waiting ones, cut down to the claims in question so that the payload stays small. */
export async function surveyPeers(link: Link, { waiting, granted }: Turns): Promise<Survey> {
  const contested = new Set(waiting.flatMap(({ claims }) => claims));
  const grants = new Map(granted.map((request) => [request.feature_id, request]));
  const named = new Set(waiting.flatMap(({ feature_id, depends_on }) => [feature_id, ...depends_on]));

  function unrecordedClaims({ feature_id, cycle_id, active, claims }: Refs & IndexCard): string[] | null {
    const grant = grants.get(feature_id);
    return active && grant?.cycle_id === cycle_id && claims.length === 0 ? grant.claims : null;
  }
  const standings = await readStandings(
    link,
    '',
    ({ feature_id, claims }) =>
      named.has(feature_id) || grants.has(feature_id) || claims.some((claim) => contested.has(claim)),
  );

  const peers = standings
    // A feature whose branch is gone cannot be built on.
    .filter(({ summary, branch }) => summary.outcome !== 'ready' || branch !== null)
    .map(
      (standing): Peer => ({
        feature_id: standing.feature_id,
        outcome: standing.driven ? 'running' : standing.summary.outcome,
        head_sha: standing.landed_at ?? standing.summary.head_sha,
        base_ref: standing.summary.base_ref,
        claims: (unrecordedClaims(standing) ?? standing.claims).filter((claim) => contested.has(claim)),
      }),
    );
  const unrecorded = standings.filter((standing) => standing.driven && unrecordedClaims(standing));
  return { peers, unrecorded: unrecorded.map(({ feature_id }) => feature_id) };
}
