// Installs the makers' programs, then runs these tests where the only network is loopback.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PINNED = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.4' };

const root = join(import.meta.dirname, '../..');
const folder = join(root, '.cache/agents');
const stamp = join(folder, 'installed.json');
const wanted = JSON.stringify({ private: true, dependencies: PINNED });

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), wanted);
  const options = { cwd: folder, stdio: 'inherit' };
  execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'], options);
  // The one install script that is needed: it links the native program into place.
  execFileSync(process.execPath, ['node_modules/@anthropic-ai/claude-code/install.cjs'], options);
  writeFileSync(stamp, wanted);
}

const isolate = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const vitest = [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '--config',
  'test/real-agents/vitest.config.ts',
];
const { status, error } = spawnSync('unshare', [...isolate, ...vitest, ...process.argv.slice(2)], {
  cwd: root,
  stdio: 'inherit',
  env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, NO_COLOR: process.env.NO_COLOR, TMPDIR: process.env.TMPDIR },
});
if (error) console.error('These tests need Linux, with `unshare` (util-linux) and `ip` (iproute2).');
process.exitCode = status ?? 1;
