import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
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
  writeFileSync('dist/all.v8', compileAll(source));
  compileQuickCommands();
}

/** V8 compiles a function only when it is first called, unless told otherwise. */
function compileAll(source) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** Runs each quick command in a scratch repository. Each starts from the code so far, and saves it with its own. */
function compileQuickCommands() {
  const [program, code] = [resolve('dist/cli.cjs'), resolve('dist/quick.v8')];
  const cwd = mkdtempSync(join(tmpdir(), 'surety-build-'));
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, stdio: ['ignore', 'ignore', 'inherit'] };
  const saving = join(cwd, 'save.cjs');
  const compiled = `require(${JSON.stringify(program)}).script.createCachedData()`;
  try {
    cpSync('examples/demo/project', cwd, { recursive: true });
    writeFileSync(
      saving,
      `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(code)}, ${compiled}));`,
    );
    writeFileSync(code, '');
    execFileSync('git', ['init', '--quiet'], options);
    for (const command of [['manifest', 'specs'], ['status'], ['--help']]) {
      execFileSync(process.execPath, ['--require', saving, program, ...command], options);
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
