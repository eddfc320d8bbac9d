import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SPEC = 'specs/pricing/spec.md';
const cli = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url));
const repository = mkdtempSync(join(tmpdir(), 'surety-demo-'));

const git = (...args) => execFileSync('git', args, { cwd: repository });

function surety(...args) {
  console.log(`\n$ surety ${args.join(' ')}\n`);
  return spawnSync(process.execPath, [cli, ...args], { cwd: repository, stdio: 'inherit' }).status;
}

cpSync(fileURLToPath(new URL('project', import.meta.url)), repository, { recursive: true });
writeFileSync(join(repository, '.gitignore'), 'junit.xml\n');
git('init', '--quiet', '--initial-branch=main');
git('config', 'user.name', 'Surety demo');
git('config', 'user.email', 'demo@example.com');
git('config', 'commit.gpgSign', 'false');
git('add', '--all');
git('commit', '--quiet', '--no-verify', '--message=Add the pricing spec');

console.log(`The agent in this demo is scripted: no model is called. Everything that Surety does is real.

The spec has three requirements. The agent's first attempt passes its tests, but one of them asserts
nothing and one requirement is not built.`);

process.exitCode = surety('run', SPEC) || surety('explain', 'pricing', 'FR-002');

console.log(`
The repository is yours to look at:
  cd ${repository} && git log --stat surety/pricing

In a project of your own, with Claude Code or Codex installed:
  node ${cli} run path/to/spec.md`);
