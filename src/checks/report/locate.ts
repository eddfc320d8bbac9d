import { posix } from 'node:path';
import { groupBy } from '../../core/collections.ts';

/** Finds the repository's file that a runner means by a path, which may be relative to any package. */
export type Locate = (path: string) => string | null;

/** Returns a `Locate` for each report. Of several files that fit, the one whose package is nearest to the report wins. */
export function fileLocator(dir: string, files: Iterable<string>): (reportPath: string) => Locate {
  const byName = groupBy(files, (file) => posix.basename(file));
  return (reportPath) => (written) => {
    const path = posix.isAbsolute(written)
      ? posix.relative(dir, written)
      : posix.normalize(written).replace(/^(\.\.\/)+/, '');
    const fits = (byName.get(posix.basename(path)) ?? []).filter((file) => file === path || file.endsWith(`/${path}`));
    if (posix.isAbsolute(written)) return fits.includes(path) ? path : null;
    const nearness = (file: string) => {
      const base = file.slice(0, -path.length);
      return 2 * sharedSteps(base, reportPath) + (reportPath.startsWith(base) ? 1 : 0);
    };
    const [best, next] = fits.sort((a, b) => nearness(b) - nearness(a));
    return best && (!next || nearness(best) > nearness(next)) ? best : null;
  };
}

function sharedSteps(folder: string, path: string): number {
  const steps = path.split('/');
  return folder.split('/').findIndex((step, index) => step === '' || step !== steps[index]);
}
