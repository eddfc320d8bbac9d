import { isUnderWay } from '../core/cycle/outcome.ts';
import type { Summary } from '../core/cycle/summary.ts';
import { abridge, duration } from '../core/words.ts';
import { countsLine } from '../report/counts.ts';
import { markOf, outcomeWords } from '../report/text/features.ts';
import { printable, table } from '../report/text/layout.ts';
import type { Update } from '../runtime/cycle/drive.ts';
import { printProgress } from './output.ts';

export interface RunDisplay {
  onUpdate(update: Update): void;
  onNotice(message: string): void;
  close(): void;
}

const { stderr } = process;
const REDRAW_MS = 200;
/** Off a terminal, an agent that acts many times a second would flood the log. */
const PLAIN_ACTIVITY_MS = 2000;

/** Progress goes to stderr: one live table on a terminal, and plain lines anywhere else. */
export const runDisplay = (): RunDisplay => (stderr.isTTY && process.env.TERM !== 'dumb' ? liveTable() : plainLines());

function plainLines(): RunDisplay {
  const started = Date.now();
  const last = new Map<string, { standing: string; actedAt: number }>();
  return {
    onUpdate({ summary, activity }) {
      const standing = [outcomeWords(summary), summary.rollup && countsLine(summary.rollup)].filter(Boolean).join('  ');
      const say = (text: string) => printProgress(`[${duration(Date.now() - started)}] ${summary.feature_id}  ${text}`);
      const seen = last.get(summary.feature_id) ?? { standing: '', actedAt: 0 };
      const betweenSteps = summary.outcome === 'queued' || (summary.outcome === 'running' && !summary.stage);
      if (activity && Date.now() - seen.actedAt >= PLAIN_ACTIVITY_MS) {
        say(`  ${abridge(activity, 160)}`);
        last.set(summary.feature_id, { ...seen, actedAt: Date.now() });
      } else if (!activity && !betweenSteps && standing !== seen.standing) {
        say(standing);
        last.set(summary.feature_id, { standing, actedAt: 0 });
      }
    },
    onNotice: printProgress,
    close() {},
  };
}

function liveTable(): RunDisplay {
  const rows = new Map<string, { summary: Summary; activity: string; from: number | null; to: number | null }>();
  let drawn = 0;
  const erase = () => {
    if (drawn > 0) stderr.write('\x1b[F\x1b[2K'.repeat(drawn));
    drawn = 0;
  };
  function draw() {
    const room = Math.max(2, (stderr.rows || 24) - 2);
    const isRunning = ({ summary }: { summary: Summary }) => Number(summary.outcome === 'running');
    const shown =
      rows.size > room
        ? [...rows.values()].sort((a, b) => isRunning(b) - isRunning(a)).slice(0, room - 1)
        : [...rows.values()];
    const lines = table(
      shown.map(({ summary, activity, from, to }) => [
        `${markOf(summary)} ${summary.feature_id}`,
        outcomeWords(summary),
        from ? duration(Math.max(1000, (to ?? Date.now()) - from)) : '',
        summary.rollup ? countsLine(summary.rollup) : '',
        abridge(activity, 200),
      ]),
    );
    if (shown.length < rows.size) lines.push(`  … and ${rows.size - shown.length} more`);
    erase();
    // With wrapping off, a line takes one row however wide its characters are.
    stderr.write(`\x1b[?7l${lines.map((line) => `${printable(line)}\n`).join('')}\x1b[?7h`);
    drawn = lines.length;
  }
  const timer = setInterval(draw, REDRAW_MS).unref();
  return {
    onUpdate({ summary, activity = '' }) {
      const from = rows.get(summary.feature_id)?.from ?? (summary.outcome === 'running' ? Date.now() : null);

      rows.set(summary.feature_id, { summary, activity, from, to: isUnderWay(summary) ? null : Date.now() });
    },
    onNotice(message) {
      erase();
      printProgress(message);
    },
    close() {
      clearInterval(timer);
      erase();
    },
  };
}
