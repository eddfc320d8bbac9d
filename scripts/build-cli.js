import { chmodSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';

const BUNDLE = 'dist/commands.bundle';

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
  writeFileSync(BUNDLE, source);

  // V8 compiles a function only when it is first called, unless told otherwise.
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  writeFileSync(`${BUNDLE}.v8`, script.createCachedData());
}
