import { useState } from 'preact/hooks';
import { count } from '../../core/words.ts';
import type { Diffs, FileDiff } from './view.ts';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };
const OPEN_FILES = 4;

/** Lines that name the obligation, which are mostly its tests, stand out. */
export function DiffList({ diffs, label }: { diffs: Diffs; label: string }) {
  if (diffs.files.length + diffs.more === 0) return <p class="empty">None of its files has changed.</p>;
  return (
    <>
      {diffs.files.map((file, index) => (
        <File key={file.path} file={file} label={label} open={index < OPEN_FILES} />
      ))}
      {diffs.more > 0 && <p class="empty">{count(diffs.more, 'more file')} changed.</p>}
    </>
  );
}

function File({ file: { path, patch }, label, open }: { file: FileDiff; label: string; open: boolean }) {
  const [isOpen, setOpen] = useState(open);
  const lines = patch ? patch.split('\n') : [];
  const having = (sign: string) => lines.filter((line) => line[0] === sign).length;
  return (
    <details class="file" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{path}</code>
        {patch && (
          <span class="muted">
            +{having('+')} −{having('-')}
          </span>
        )}
      </summary>
      {patch ? (
        <pre>
          {numbered(isOpen ? lines : []).map(([line, number], index) => (
            <span key={index} class={KINDS[line[0] ?? '']} data-line={number}>
              {names(line, label) ? <mark>{withVisibleControls(line)}</mark> : withVisibleControls(line)}
            </span>
          ))}
        </pre>
      ) : (
        <p class="empty">{patch === null ? 'Binary, or too long to show here.' : 'No line changed.'}</p>
      )}
    </details>
  );
}

const names = (line: string, label: string) => line.split(/[^\w.-]+/).includes(label);

/** A character that reorders text could make code read as other than it runs. */
const withVisibleControls = (line: string) =>
  line.replace(/\p{Bidi_Control}/gu, (control) => `<U+${control.charCodeAt(0).toString(16).toUpperCase()}>`);

/** Each line with its number in the new file, if it is there. */
function numbered(lines: string[]): [string, number | undefined][] {
  let next = 0;
  return lines.map((line) => {
    const start = /^@@ \S+ \+(\d+)/.exec(line)?.[1];
    if (start) next = Number(start);
    return [line, /^[+ ]/.test(line) ? next++ : undefined];
  });
}
