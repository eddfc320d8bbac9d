import { posix } from 'node:path';
import { groupBy } from '../../core/collections.ts';

/** Finds the repository's file that a runner means by a path, which may be relative to any package. */
export type Locate = (path: string) => string | null;

/** Returns a `Locate` for each report: among several files that fit, the one nearest to the report wins. */
export function fileLocator(files: Iterable<string>): (reportPath: string, hints: string[]) => Locate {
  const byName = groupBy(files, (file) => posix.basename(file));
  return (reportPath, hints) => (written) => {
    const path = posix.normalize(written).replace(/^(\.\.\/)+/, '');
    const fits = (byName.get(posix.basename(path)) ?? []).filter((file) => file === path || file.endsWith(`/${path}`));
    if (fits.length <= 1) return fits[0] ?? null;
    const baseOf = (file: string) => file.slice(0, -path.length);
    const scoreOf = (file: string) =>
      Math.max(...[reportPath, ...hints].map((near) => sharedSteps(baseOf(file), near)));
    const best = Math.max(...fits.map(scoreOf));
    const nearest = fits.filter((file) => scoreOf(file) === best);
    const above = nearest.filter((file) => [reportPath, ...hints].some((near) => near.startsWith(baseOf(file))));
    const [only, another] = above.length > 0 ? above : nearest;
    return another ? null : (only ?? null);
  };
}

function sharedSteps(folder: string, path: string): number {
  const steps = path.split('/');
  return folder.split('/').findIndex((step, index) => step === '' || step !== steps[index]);
}
