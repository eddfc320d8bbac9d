import { execFileSync } from 'node:child_process';
import { stop } from '../../test/hook/support.ts';
import { SPEC } from '../../test/support/scenario.ts';
import { nearlyDone, SIZES } from './mcp.ts';
import { inTurn, ms, surety, timed } from './measure.ts';

/** The installed command, as Claude Code runs it. */
export function benchHook() {
  const rows = SIZES.map((size) => {
    const project = nearlyDone(size);
    surety(project, ['hook', 'install', SPEC]);
    const sentBack = () =>
      timed(() => {
        const reply = stop(project);
        if (reply.decision !== 'block') throw new Error(`The hook let the agent go: ${reply.systemMessage}`);
      });
    const first = sentBack();
    const [unchanged, warmAudit, bare] = inTurn(
      9,
      sentBack,
      () => timed(() => surety(project, ['audit', SPEC], { status: 1 })),
      () => timed(() => execFileSync(process.execPath, ['-e', '0'], { env: project.env })),
    );
    const figures = { 'first stop': first, 'nothing changed': unchanged, 'warm audit': warmAudit, 'node -e 0': bare };
    return [`${size} obligations`, Object.fromEntries(Object.entries(figures).map(([name, time]) => [name, ms(time)]))];
  });
  console.table(Object.fromEntries(rows));
}
