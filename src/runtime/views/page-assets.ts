import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Assets } from '../../report/html.ts';
import { packageRoot } from '../package-root.ts';

/** What scripts/build-page.js bundled. */
export function pageAssets(page: 'dashboard' | 'report'): Assets {
  const read = (extension: string) => readFileSync(join(packageRoot(), 'dist', 'page', `${page}.${extension}`), 'utf8');
  return { script: read('js'), style: read('css') };
}
