import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildPage } from './build-page.js';
import { buildWorkflow } from './build-workflow.js';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Native modules cannot be bundled. zod is a dependency for its types, and loads faster bundled.
  external: [...Object.keys(dependencies).filter((name) => name !== 'zod'), '@temporalio/*'],
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);
await Promise.all([buildPage(), buildWorkflow()]);
