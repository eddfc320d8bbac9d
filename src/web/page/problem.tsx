import type { ErrorBody } from '../../core/errors.ts';
import { NextStep, Sentence } from '../../report/html/parts.tsx';

export function Problem({ error }: { error?: ErrorBody }) {
  if (!error) return null;
  return (
    <div class="notice bad" role="alert">
      <p>
        <Sentence text={error.message} />
      </p>
      {error.suggested_next_actions.map((action) => (
        <NextStep key={action} action={action} />
      ))}
    </div>
  );
}
