import { branchOf } from '../../core/cycle/branch.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { asSeenFrom, type Peer } from '../../core/cycle/turns.ts';
import { branchTips } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import type { Database } from '../../process/sqlite.ts';
import { readPeers } from '../../store/feature-index.ts';
import { deliveredAt } from '../merge/landed.ts';
import type { Launch } from './launch.ts';

/** The other features as one of them sees them: the index, corrected by what git knows and the history does not. */
export async function peersOf(repo: Repository, database: Database, launches: Launch[]) {
  const indexed = new Map(readPeers(database).map((peer) => [peer.feature_id, peer]));
  const ready = [...indexed.values()].filter(({ outcome }) => outcome === 'ready');
  const tips = ready.length > 0 ? await branchTips(repo, branchOf('')) : new Map();
  const gone = ready.map(({ feature_id }) => feature_id).filter((id) => !tips.has(branchOf(id)));
  const needed = new Set(launches.flatMap(({ depends_on }) => depends_on));

  const mergedByHand: Peer[] = [];
  for (const feature_id of needed) {
    const isUnknown = !indexed.has(feature_id) || gone.includes(feature_id);
    const head_sha = isUnknown && (await deliveredAt(repo, feature_id));
    if (head_sha) mergedByHand.push({ feature_id, outcome: 'merged', head_sha, claims: [] });
  }

  return (self: FeatureState): Peer[] => [
    ...asSeenFrom(self.base_ref, readPeers(database)).filter(({ feature_id }) => !gone.includes(feature_id)),
    ...mergedByHand,
  ];
}
