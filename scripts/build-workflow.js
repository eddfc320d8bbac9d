import { build } from 'esbuild';

/** The workflows and the core, as one file. A worker links it to the installed Temporal SDK when it starts. */
export async function buildWorkflow() {
  await build({
    entryPoints: ['src/fleet/workflows/index.ts'],
    outfile: 'dist/workflows.js',
    bundle: true,
    format: 'esm',
    // A workflow has no Node modules, so an import of one fails the build.
    platform: 'browser',
    target: 'node20',
    external: ['@temporalio/*'],
    logLevel: 'warning',
  });
}
