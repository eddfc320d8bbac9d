import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { ChangeAudit } from '../core/coverage/change-audit.ts';
import { inWords } from '../core/words.ts';
import { changeHeadline } from './change.ts';
import { countsLine } from './counts.ts';

const STYLE = `:root{color-scheme:light dark;font:16px/1.5 system-ui,sans-serif}body{margin:1.5rem}
summary{cursor:pointer;padding:.5rem 0}iframe{width:100%;height:85vh;border:1px solid #8886;border-radius:8px}`;

/** Without it, a link to a place in a framed report would load the outer page into the frame. */
const OWN_BASE = '<base href="about:srcdoc">';

/** The page of a change with no spec or several. It frames the report of each audit. */
export function changePage(change: ChangeAudit, reports: string[]): string {
  const title = changeHeadline(change);
  const frames = change.audits.map(({ feature_id, conclusion, rollup }, index) =>
    h(
      'details',
      { open: conclusion !== 'verified' },
      h('summary', null, `${feature_id}: ${inWords(conclusion)}, ${countsLine(rollup)}`),
      h('iframe', { title: feature_id, srcdoc: OWN_BASE + reports[index] }),
    ),
  );
  const findings = change.findings.map(({ message, next_step = '' }) => h('p', null, `${message} ${next_step}`));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${renderToString(h('title', null, title))}
<style>${STYLE}</style>
${renderToString(h('body', null, h('h1', null, title), findings, frames))}
</html>
`;
}
