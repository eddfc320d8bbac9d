import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';

/** The program, with the bundle and the compiled code that src/cli/start.ts loads. */
export async function buildCli(shared) {
  const options = { ...shared, format: 'cjs' };
  const [{ outputFiles }] = await Promise.all([
    build({
      ...options,
      entryPoints: ['src/cli/main.ts'],
      write: false,
      minifyWhitespace: true,
      // A script has no module loader, so it gets `require` and its own URL as arguments.
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': 'programUrl' },
      banner: { js: "(function (require, programUrl) {'use strict';" },
      footer: { js: '})' },
    }),
    build({ ...options, entryPoints: ['src/cli/start.ts'], outfile: 'dist/cli.cjs' }),
  ]);
  chmodSync('dist/cli.cjs', 0o755);

  // ASCII loads fastest, and esbuild leaves other characters in regular expressions.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const source = outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
  writeFileSync('dist/commands.bundle', source);
  warmUp();
}

/** V8 compiles a function when it is first called. So the program is run on the demo, and saves its code as it exits. */
function warmUp() {
  const [program, home] = [resolve('dist/cli.cjs'), mkdtempSync(join(tmpdir(), 'surety-build-'))];
  const cwd = join(home, 'demo');
  const options = {
    cwd,
    env: { PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}`, HOME: home },
    stdio: 'ignore',
  };
  const saving = join(home, 'save.cjs');
  const surety = (...args) => spawnSync(process.execPath, ['--require', saving, program, ...args], options);
  const git = (...args) =>
    spawnSync('git', ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', ...args], options);
  try {
    cpSync('examples/demo/project', cwd, { recursive: true });
    const save = `const { codeFile, script } = require(${JSON.stringify(program)}); fs.writeFileSync(codeFile, script.createCachedData());`;
    writeFileSync(saving, `const fs = require('fs'); process.on('exit', () => { ${save} });`);
    for (const name of ['long', 'quick']) writeFileSync(`dist/${name}.v8`, '');
    git('init');
    git('add', '--all');
    git('commit', '--message=Demo');
    for (const args of [['run', 'specs'], ['audit', 'pricing'], ['manifest', 'pricing'], ['status'], ['--help']])
      surety(...args);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
