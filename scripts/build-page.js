import { build } from 'esbuild';

/** The browser's code. Each page is one script and one style sheet, which are put inline when it is written. */
export async function buildPage() {
  await build({
    entryPoints: [
      { in: 'src/report/html/main.tsx', out: 'report' },
      { in: 'src/report/html/style.css', out: 'report' },
      { in: 'src/web/page/main.tsx', out: 'dashboard' },
      { in: 'src/web/page/style.css', out: 'dashboard' },
    ],
    outdir: 'dist/page',
    bundle: true,
    minify: true,
    target: 'es2022',
    logLevel: 'warning',
  });
}
