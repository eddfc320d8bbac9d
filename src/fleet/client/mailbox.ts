import { branchOf } from '../../core/cycle/branch.ts';
import type { Event } from '../../core/cycle/events.ts';
import { evolve } from '../../core/cycle/evolve.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { branchTips } from '../../git/branches.ts';
import type { Mailbox } from '../../runtime/cycle/mailbox.ts';
import { fetchRecord, readRecords, unpackArtifacts } from '../origin/records.ts';
import { reviseRecord } from '../origin/revise.ts';
import { comparePositions, MESSAGES } from '../protocol.ts';
import { readStandings, type Standing } from '../standings.ts';
import { handleOf, type Link, unlessGone } from '../temporal.ts';
import { fleetTip, followBranch, mirror } from './mirror.ts';

const QUERY_TIMEOUT_MS = 5000;

export function fleetMailbox(link: Link): Mailbox {
  const { repo } = link;
  async function refresh(featureId = '') {
    const standings = await readStandings(link, featureId);
    await mirror(repo, standings);
    return { standings, tips: await branchTips(repo, branchOf(featureId)) };
  }

  return {
    async list(featureId) {
      const { standings, tips } = await refresh(featureId);
      const listed = [];
      for (const standing of standings) {
        // Colleagues' features get no branch here until a command names them.
        const local = tips.get(standing.summary.branch);
        const tip = local && !standing.driven ? await followBranch(repo, standing, local) : fleetTip(standing);
        listed.push({ summary: standing.summary, tip });
      }
      return listed;
    },
    async look(featureId) {
      const { standings, tips } = await refresh(featureId);
      const [standing] = standings;
      if (!standing) return null;
      if (!standing.driven) await followBranch(repo, standing, tips.get(standing.summary.branch) ?? null);
      return { state: await stateOf(link, standing), driven: standing.driven };
    },
    send: (featureId, event) => send(link, featureId, event),
  };
}

/** A running workflow knows best, but only a worker can answer for it. Origin is at most one step behind. */
export async function stateOf(link: Link, standing: Standing): Promise<FeatureState> {
  const { repo, client } = link;
  const [stored] = await readRecords(repo, [standing]);
  const kept = stored?.record.state as FeatureState;
  if (!standing.driven) return kept;

  const handle = await handleOf(link, standing.feature_id);
  const state = await client
    .withDeadline(Date.now() + QUERY_TIMEOUT_MS, () => handle.query<FeatureState>(MESSAGES.state))
    .catch(() => kept);
  const newest = await fetchRecord(repo, standing.feature_id);
  await unpackArtifacts(repo, [{ refs: newest ?? standing, value: state }]);
  return state;
}

/** A running workflow gets the event as a signal. With none, the event is folded into the record on origin. */
export async function send(link: Link, featureId: string, event: Event): Promise<void> {
  const { repo } = link;
  let seen = await fetchRecord(repo, featureId);
  if (seen?.record.state.phase === 'active') {
    if (event.type !== 'stop_requested')
      await reviseRecord(repo, featureId, seen, (record) => (record ? { record, enclosing: event } : null));
    const signal = (await handleOf(link, featureId)).signal(MESSAGES.event, event);
    if ((await unlessGone(signal)) !== null) return;
    seen = await fetchRecord(repo, featureId);
  }
  if (!seen) return;

  const { position, state, bootstrap, trail } = seen.record;
  const after = evolve(state, { ...event, at: Date.now() });
  const landed_at = event.type === 'merged' ? event.commit : seen.record.landed_at;
  const record = { position: [position[0] + 1, 0] as const, state: after, bootstrap, trail, landed_at };
  const standing = await reviseRecord(repo, featureId, seen, (current) =>
    current && comparePositions(current.position, position) === 0 ? { record } : null,
  );
  if (standing !== record) await send(link, featureId, event);
}
