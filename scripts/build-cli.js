import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { build } from 'esbuild';
import { warmUp } from './warm-up.js';

/** People wait for these. Each gets a bundle without the other commands' work, which loads sooner than the whole. */
const OWN_BUNDLES = ['help', 'status', 'manifest', 'audit', 'run', 'hook'];

/** The program, with the bundles and the compiled code that src/cli/start.ts loads. */
export async function buildCli(shared) {
  const options = { ...shared, format: 'cjs' };
  mkdirSync('dist/bundles', { recursive: true });
  const modules = await bundle('all', options);
  await Promise.all([
    ...OWN_BUNDLES.map((name) => {
      const reached = reachedFrom(`src/cli/commands/${name}.ts`, modules);
      return bundle(name, { ...options, plugins: [lazyImportsOnlyOf(reached)] });
    }),
    build({ ...options, entryPoints: ['src/cli/start.ts'], outfile: 'dist/cli.cjs' }),
  ]);
  chmodSync('dist/cli.cjs', 0o755);
  warmUp();
}

/** Writes one bundle, and returns its modules with their imports. */
async function bundle(name, options) {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: ['src/cli/main.ts'],
    write: false,
    metafile: true,
    minifyWhitespace: true,
    // A script has no module loader, so it gets `require` and its own URL as arguments.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'programUrl' },
    banner: { js: "(function (require, programUrl) {'use strict';" },
    footer: { js: '})' },
  });
  // ASCII loads fastest, and esbuild leaves other characters in regular expressions.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(`dist/bundles/${name}.js`, outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped));
  writeFileSync(`dist/bundles/${name}.v8`, '');
  return metafile.inputs;
}

function reachedFrom(entry, modules) {
  const reached = new Set([entry]);
  for (const module of reached) {
    for (const { path } of modules[module]?.imports ?? []) reached.add(path);
  }
  return reached;
}

/** Every command is declared in every bundle, but imports its work lazily. A module that cannot run needs none of it. */
const lazyImportsOnlyOf = (modules) => ({
  name: 'one-command',
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && !modules.has(relative('.', importer)) ? { external: true } : undefined,
    );
  },
});
