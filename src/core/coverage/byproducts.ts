import type { Config } from '../config/config.ts';
import { normalisePath, within } from '../plan/paths.ts';

const LEFTOVERS =
  /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.venv|\.surety)\/|(^|\/)\.DS_Store$/;

/** A test for what running the checks leaves behind, in a project that does not ignore it. */
export function byproductsOf(config: Config): (path: string) => boolean {
  const isReport = within(
    Object.values(config.checks).flatMap(({ report }) => (report && normalisePath(report)) || []),
  );
  return (path) => LEFTOVERS.test(path) || (path.endsWith('.xml') && isReport(path));
}
