import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildCli } from './build-cli.js';
import { buildPage } from './build-page.js';
import { buildWorkflow } from './build-workflow.js';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Native modules cannot be bundled. zod is a dependency for its types, and loads faster bundled.
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => name !== 'zod'),
  // Its ES module looks for picomatch on disk as it loads. This build takes the bundled one.
  alias: { fdir: './node_modules/fdir/dist/index.cjs' },
  logLevel: 'warning',
};

const buildLibrary = () =>
  build({
    ...shared,
    entryPoints: ['src/index.ts'],
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    // Bundled CommonJS libraries call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
  });

rmSync('dist', { recursive: true, force: true });
await Promise.all([buildCli(shared), buildLibrary(), buildPage(), buildWorkflow()]);
