import { useState } from 'preact/hooks';
import { Sentence } from '../../report/html/parts.tsx';
import type { Action } from '../action.ts';
import type { Performed } from '../perform.ts';
import { type Loaded, send } from './client.ts';
import { Problem } from './problem.tsx';

const WHILE: Record<Action['action'], string> = {
  waive: 'Signing…',
  confirm: 'Signing…',
  answer: 'Sending the answer…',
  stop: 'Stopping, and keeping the work…',
  resume: 'Resuming…',
  merge: 'Verifying the merge result…',
};

export type Actor = ReturnType<typeof useActor>;

/** Sends one action at a time, and keeps what came of the last. */
export function useActor(feature: string) {
  const [pending, setPending] = useState<Action['action'] | null>(null);
  const [result, setResult] = useState<Loaded<Performed['data']>>({});
  async function act(action: Action) {
    setResult({});
    setPending(action.action);
    setResult(await send(feature, action));
    setPending(null);
  }
  return { feature, pending, result, act, dismiss: () => setResult({}) };
}

/** A sign-off changes no verdict until the next audit, so it has to be told. Other actions show on the page. */
function wordsFor({ feature, pending, result: { data } }: Actor): string[] {
  if (pending) return [WHILE[pending]];
  if (!data || !('signed' in data)) return [];
  if (data.signed.length === 0) return ['Nothing awaits a sign-off.'];
  const next = data.resumable ? 'Resume to apply it.' : `It counts from the next audit of ${feature}.`;
  return [...data.signed, `Signed in \`${data.path}\`, which is yours to commit. ${next}`];
}

export function Receipt({ actor }: { actor: Actor }) {
  const { data, error } = actor.result;
  const lines = wordsFor(actor);
  return (
    <div class={error || lines.length > 0 ? 'receipt' : undefined}>
      <Problem error={error} />
      <div role="status">
        {lines.map((line) => (
          <p key={line}>
            <Sentence text={line} />
          </p>
        ))}
      </div>
      {(error || lines.length > 0) && !actor.pending && (
        <div class="actions">
          {data && 'resumable' in data && data.resumable && (
            <button type="button" class="primary" onClick={() => actor.act({ action: 'resume' })}>
              Resume now
            </button>
          )}
          <button type="button" onClick={actor.dismiss}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
