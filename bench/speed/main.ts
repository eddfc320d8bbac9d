import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import prepare from '../../test/support/global-setup.ts';
import { benchDashboard } from './dashboard.ts';
import { benchFormats } from './formats.ts';
import { benchHook } from './hook.ts';
import { benchMcp } from './mcp.ts';
import { benchPeer } from './peer.ts';
import { benchAudit, benchExtraction, benchOutput, benchPrompts, benchStatus } from './scaling.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { peer: { type: 'string', default: '../shared/peer' }, spec: { type: 'string', multiple: true } },
});

const PARTS: Record<string, () => unknown> = {
  peer: () =>
    existsSync(values.peer)
      ? benchPeer(values.peer)
      : console.log(`Skipped: there is no peer harness in ${values.peer}. Name one with --peer.`),
  extraction: () => benchExtraction(values.spec),
  audit: benchAudit,
  status: benchStatus,
  output: benchOutput,
  prompts: benchPrompts,
  formats: benchFormats,
  mcp: benchMcp,
  hook: benchHook,
  dashboard: benchDashboard,
};

const cleanUp = prepare();
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
    if (!PARTS[name]) throw new Error(`There is no part "${name}". The parts are ${Object.keys(PARTS).join(', ')}.`);
    console.log(`\n${name}`);
    await PARTS[name]();
  }
} finally {
  cleanUp();
}
