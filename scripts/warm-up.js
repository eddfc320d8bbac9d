import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

const REHEARSAL = [
  ['run', 'specs'],
  ['audit', 'pricing'],
  ['resume', 'pricing'],
  ['explain', 'pricing'],
  ['hook', 'run', 'specs/pricing/spec.md'],
  ['status'],
  ['--help'],
  ['manifest', 'forms.md'],
];

/** V8 compiles a function when it is first called. So the program is run on the demo, and saves its code as it exits. */
export function warmUp() {
  const [program, home] = [resolve('dist/cli.cjs'), mkdtempSync(join(tmpdir(), 'surety-build-'))];
  const cwd = join(home, 'demo');
  const options = {
    cwd,
    env: { PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}`, HOME: home },
    stdio: 'ignore',
  };
  const saving = join(home, 'save.cjs');
  const git = (...args) =>
    spawnSync('git', ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', ...args], options);
  try {
    cpSync('examples/demo/project', cwd, { recursive: true });
    cpSync('scripts/warm-up-spec.md', join(cwd, 'forms.md'));
    const save = `const { codeFile, script } = require(${JSON.stringify(program)}); fs.writeFileSync(codeFile, script.createCachedData());`;
    writeFileSync(saving, `const fs = require('fs'); process.on('exit', () => { ${save} });`);
    git('init');
    git('add', '--all');
    git('commit', '--message=Demo');
    for (const args of REHEARSAL) spawnSync(process.execPath, ['--require', saving, program, ...args], options);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
