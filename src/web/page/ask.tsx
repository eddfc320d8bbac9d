import type { ComponentChildren } from 'preact';
import { useId, useRef } from 'preact/hooks';

interface Props {
  verb: string;
  title: string;
  primary?: boolean;
  disabled: boolean;
  onAgree(fields: FormData): void;
  children: ComponentChildren;
}

/** A button that asks before it acts. */
export function Ask({ verb, title, primary, disabled, onAgree, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  return (
    <>
      <button
        type="button"
        class={primary ? 'primary' : ''}
        disabled={disabled}
        onClick={() => dialog.current?.showModal()}
      >
        {verb}…
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <form method="dialog" onSubmit={({ currentTarget }) => onAgree(new FormData(currentTarget))}>
          <h2 id={id}>{title}</h2>
          {children}
          <div class="actions">
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <button type="submit" class="primary">
              {verb}
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}
