import {
  condition,
  continueAsNew,
  defineSignal,
  getExternalWorkflowHandle,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { asSeenFrom, turnOf } from '../../core/cycle/turns.ts';
import { featureWorkflowId, MESSAGES, type TurnReply, type TurnRequest, type Turns } from '../protocol.ts';
import { atOnce } from './activities.ts';

/** A workflow that fails or is terminated tells nobody. */
const LOOK_AGAIN_AFTER = '1m';

/** Judges the turns of one repository's features, one at a time. It ends when origin knows all that it does. */
export async function coordinator({ fleet, waiting, granted }: Turns): Promise<void> {
  let hasNews = true;
  const awaited = new Map<TurnRequest, string>();
  const without = (requests: TurnRequest[], { feature_id }: TurnRequest) =>
    requests.filter((request) => request.feature_id !== feature_id);

  setHandler(defineSignal<[TurnRequest]>(MESSAGES.turnRequested), (request) => {
    const place = waiting.findIndex(({ feature_id }) => feature_id === request.feature_id);
    waiting = place < 0 ? [...waiting, request] : waiting.with(place, request);
    hasNews = true;
  });
  setHandler(defineSignal(MESSAGES.featureEnded), () => {
    hasNews = true;
  });

  /** False when the feature's workflow has ended. */
  const reply = ({ feature_id }: TurnRequest, message: TurnReply) =>
    getExternalWorkflowHandle(featureWorkflowId(fleet, feature_id))
      .signal(MESSAGES.turnJudged, message)
      .then(
        () => true,
        () => false,
      );

  async function judgeAll(): Promise<void> {
    const requests = waiting;
    let { peers, unrecorded } = await atOnce.surveyPeers({ fleet, waiting: requests, granted });
    granted = granted.filter(({ feature_id }) => unrecorded.includes(feature_id));
    for (const request of requests) {
      const { feature_id, claims } = request;
      const turn = turnOf(request.for, request, asSeenFrom(request.base_ref, peers));
      const asker = peers.find((peer) => peer.feature_id === feature_id);
      if ('waitFor' in turn && awaited.get(request) === turn.waitFor && asker?.outcome === 'running') continue;

      const heard = await reply(request, { for: request.for, turn });
      if (heard && 'waitFor' in turn) awaited.set(request, turn.waitFor);
      else waiting = waiting.filter((other) => other !== request);
      if (heard && 'go' in turn && request.for === 'overlap') {
        granted = [...without(granted, request), request];
        peers = peers.map((peer) => (peer === asker ? { ...peer, claims } : peer));
      }
    }
  }

  do {
    await condition(() => hasNews, LOOK_AGAIN_AFTER);
    hasNews = false;
    await judgeAll();
    if (workflowInfo().continueAsNewSuggested) return continueAsNew<typeof coordinator>({ fleet, waiting, granted });
  } while (waiting.length + granted.length > 0);
}
