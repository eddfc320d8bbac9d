import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Section } from '../../report/html/parts.tsx';
import type { LogView } from '../../runtime/views/log.ts';
import { featurePath, useLive } from './client.ts';

/** `<cycle>-3-implement.log` is "implement, step 3", and `test.head.log` is "test, head run". */
const titleOf = (name: string) =>
  name.replace(/^.*-(\d+)-(\w+)\.log$/, '$2, step $1').replace(/^(.*)\.(\w+)\.log$/, '$1, $2 run');

export function Log({ feature }: { feature: string }) {
  const [name, setName] = useState('');
  const { data } = useLive<LogView>(`${featurePath(feature)}/log?${new URLSearchParams({ name })}`);
  // The last one stays while another loads, so that the menu keeps the focus.
  const last = useRef(data);
  last.current = data ?? last.current;
  const log = last.current;

  // It follows the end, unless the reader has scrolled away from it.
  const pane = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) pane.current?.scrollTo(0, pane.current.scrollHeight);
  }, [log?.text]);
  function onScroll({ currentTarget: { scrollTop, clientHeight, scrollHeight } }: { currentTarget: HTMLElement }) {
    follows.current = scrollTop + clientHeight > scrollHeight - 20;
  }

  if (!log?.names[0]) return null;
  const menu = (
    <select
      class="tools"
      aria-label="Which log"
      value={name}
      onChange={({ currentTarget }) => setName(currentTarget.value)}
    >
      <option value="">Newest: {titleOf(log.names[0])}</option>
      {log.names.map((each) => (
        <option key={each} value={each}>
          {titleOf(each)}
        </option>
      ))}
    </select>
  );
  return (
    <Section title="Log" tools={menu}>
      <pre ref={pane} class="log" onScroll={onScroll}>
        {log.cut && <span class="muted">{'The start is left out. `surety logs --all` prints it.\n'}</span>}
        {log.text}
      </pre>
    </Section>
  );
}
