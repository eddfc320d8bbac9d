import { isUnderWay } from '../../core/cycle/outcome.ts';
import { inWords } from '../../core/words.ts';
import type { FeatureView, ObligationView } from '../../report/html/view.ts';
import type { Strategy } from '../../runtime/merge/result.ts';
import { Ask } from './ask.tsx';
import type { Actor } from './use-actor.tsx';

const STRATEGIES: Record<Strategy, string> = {
  merge: 'With a merge commit',
  squash: 'As one commit',
  rebase: 'By replaying its commits',
};

/** Only those that can apply to the feature as it stands. */
export function Actions({ view: { row, run, obligations }, actor }: { view: FeatureView; actor: Actor }) {
  const proposed = obligations.filter(
    ({ proposal, verdict }) => proposal && (verdict === 'unconfirmed' || verdict === 'pending'),
  );
  const button = (action: 'stop' | 'resume', label: string, style = '') => (
    <button type="button" class={style} disabled={actor.pending !== null} onClick={() => actor.act({ action })}>
      {label}
    </button>
  );
  const approves = run?.summary.stop_reason === 'plan_approval';
  return (
    <>
      {proposed.length > 0 && <Confirm proposed={proposed} actor={actor} />}
      {isUnderWay(row) && button('stop', 'Stop')}
      {run &&
        row.attention &&
        !run.questions.length &&
        button('resume', approves ? 'Approve the plan' : 'Resume', proposed.length > 0 ? '' : 'primary')}
      {row.outcome === 'ready' && !row.stale && (
        <Merge into={run?.summary.base_ref ?? 'the base'} primary={!row.attention} actor={actor} />
      )}
    </>
  );
}

const Confirm = ({ proposed, actor }: { proposed: ObligationView[]; actor: Actor }) => (
  <Ask
    verb="Confirm"
    title="Confirm what the plan proposes"
    primary
    disabled={actor.pending !== null}
    onAgree={() => actor.act({ action: 'confirm' })}
  >
    <ul>
      {proposed.map(({ obligation_id, label, proposal }) => (
        <li key={obligation_id}>
          <b>{label}</b> is {inWords(proposal?.to ?? '')}: {proposal?.reason}
        </li>
      ))}
    </ul>
    <p class="why">This also agrees to anything that was typed into the sign-off file by hand.</p>
  </Ask>
);

const Merge = ({ into, primary, actor }: { into: string; primary: boolean; actor: Actor }) => (
  <Ask
    verb="Merge"
    title={`Merge ${actor.feature} into ${into}`}
    primary={primary}
    disabled={actor.pending !== null}
    onAgree={(fields) => actor.act({ action: 'merge', strategy: fields.get('strategy') as Strategy })}
  >
    <p class="why">The merge result is verified first. If it does not hold, nothing moves.</p>
    {Object.entries(STRATEGIES).map(([strategy, words]) => (
      <label key={strategy}>
        <input type="radio" name="strategy" value={strategy} defaultChecked={strategy === 'merge'} /> {words}
      </label>
    ))}
  </Ask>
);

export const Waiver = ({ target, name, actor }: { target: string; name: string; actor: Actor }) => (
  <Ask
    verb="Waive"
    title={`Waive ${name}`}
    disabled={actor.pending !== null}
    onAgree={(fields) => actor.act({ action: 'waive', targets: [target], reason: String(fields.get('reason')) })}
  >
    <p class="why">It will no longer block. The sign-off file records your name, the time and the reason.</p>
    <label class="field">
      Reason
      <input name="reason" required pattern=".*\S.*" autocomplete="off" />
    </label>
  </Ask>
);

export function Reply({ actor }: { actor: Actor }) {
  function submit(event: SubmitEvent) {
    event.preventDefault();
    actor.act({ action: 'answer', answer: String(new FormData(event.target as HTMLFormElement).get('answer')) });
  }
  return (
    <form onSubmit={submit}>
      <textarea name="answer" aria-label="Your answer" placeholder="Your answer" rows={2} required />
      <button type="submit" class="primary" disabled={actor.pending !== null}>
        Answer and resume
      </button>
    </form>
  );
}
