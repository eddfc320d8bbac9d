import type { ComponentChildren } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

interface SectionProps {
  title: string;
  /** Goes beside the title. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, tools, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

/** Surety's own sentences put commands in backticks. */
export const Sentence = ({ text }: { text: string }) => (
  <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>
);

export const NextStep = ({ action }: { action: string }) => (
  <p class="muted">Next: {/^(surety|git) /.test(action) ? <code>{action}</code> : <Sentence text={action} />}</p>
);

/** Takes the focus when it appears, so that a keyboard or a screen reader starts at the top of the new view. */
export function Title({ children }: { children: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus();
    scrollTo(0, 0);
  }, [children]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}

/** Calls back on a key that is pressed outside any field or dialog. */
export function useShortcut(key: string, act: () => void): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const isTyping = (event.target as Element).closest('input, textarea, select, dialog');
      if (event.key !== key || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}

export function Filter({ label, value, onChange }: { label: string; value: string; onChange(text: string): void }) {
  const field = useRef<HTMLInputElement>(null);
  useShortcut('/', () => field.current?.focus());
  return (
    <input
      ref={field}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder="Filter"
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

/** A test for texts that have every word of the query between them. */
export function matcher(query: string): (...texts: string[]) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
}

/** What is written for a reader without scripts cannot grow later, so it starts longer. */
export const IS_WRITTEN = typeof document === 'undefined';
export const FIRST = IS_WRITTEN ? 1000 : 50;
const MORE = 200;

/** The start of a long list, and the button that shows more. */
export function useFirst<Item>(items: Item[]): [shown: Item[], more: ComponentChildren] {
  const [most, setMost] = useState(FIRST);
  const rest = items.length - most;
  return [
    items.slice(0, most),
    rest > 0 && (
      <button type="button" class="more" onClick={() => setMost(most + MORE)}>
        Show more <span class="muted">({rest} left)</span>
      </button>
    ),
  ];
}
