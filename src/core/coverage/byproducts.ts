import type { Config } from '../config/config.ts';
import { normalisePath, within } from '../plan/paths.ts';

const LEFTOVERS =
  /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.venv|\.surety)\/|(^|\/)\.DS_Store$/;

/** A test for what running the checks leaves behind, in a project that does not ignore it. */
export function byproductsOf(config: Config): (path: string) => boolean {
  const reports = Object.values(config.checks).flatMap(({ report }) => (report && normalisePath(report)) || []);
  const isReport = within(reports);
  // Of a folder or a glob only the XML is excused, since it may hold the project's own files too.
  return (path) =>
    LEFTOVERS.test(path) || (path.endsWith('.xml') ? isReport(path) : /\.jsonl?$/.test(path) && reports.includes(path));
}
