import type { Change } from '../change.ts';
import { groupBy, unique } from '../collections.ts';
import { fileNameOf } from '../file-names.ts';
import { normalisePath, within } from '../plan/paths.ts';
import type { Evidence } from '../proof/evidence.ts';
import type { Kind } from '../sign-offs/kind.ts';
import type { Obligation } from '../spec/manifest.ts';

/** A derived trace cannot tell which file serves which obligation, so a sample is enough to show. */
const MOST_PATHS = 20;
const DOCS_OR_CONFIG =
  /(^|\/)(docs?\/|\.[^/]+$|[A-Z][A-Za-z]+$)|\.(mdx?|rst|txt|adoc|ya?ml|json|toml|ini|cfg|xml|properties)$/;
const FILE_NAME = /(?:[\w.-]+\/)*[\w-]{2,}\.[a-z]{2,5}\b|\b(?:README|CHANGELOG|CONTRIBUTING|LICENSE)\b/g;

/** With no plan: the touched paths that stand for an obligation, from its links, its own words and the diff. */
export function pathDeriver(changes: Change[], { proofs, uncitedTests }: Evidence) {
  const tests = [...[...proofs.values()].flatMap((proof) => proof.tests), ...uncitedTests];
  const testFiles = new Set(tests.map(({ file }) => file));
  const touched = changes.filter(({ path, touched }) => touched && !testFiles.has(path));
  const paths = touched.map(({ path }) => path);
  const byStem = groupBy(paths, stemOf);
  const candidates: Record<'code' | 'artifact' | 'remove', string[]> = {
    code: paths.slice(0, MOST_PATHS),
    artifact: paths.filter((path) => DOCS_OR_CONFIG.test(path)).slice(0, MOST_PATHS),
    remove: touched.flatMap(({ path, status }) => (status === 'added' ? [] : path)).slice(0, MOST_PATHS),
  };

  return (obligation: Obligation, kind: Kind, links: string[]): string[] => {
    if (kind !== 'artifact' && kind !== 'remove') return candidates.code;
    const linked = paths.filter(within(links.flatMap((link) => normalisePath(link) ?? [])));
    if (linked.length > 0 || (kind === 'artifact' && links.length > 0)) return linked.slice(0, MOST_PATHS);

    const named = `${obligation.title} ${obligation.notes ?? ''}`.match(FILE_NAME) ?? [];
    const mentioned = named.flatMap((name) =>
      (byStem.get(stemOf(name)) ?? []).filter((path) => !name.includes('.') || `/${path}`.endsWith(`/${name}`)),
    );
    // "Node.js" and "cart.total" look like files too, so only a path, a document or a config file has to be the one.
    const insists = kind === 'artifact' && named.some((name) => name.includes('/') || DOCS_OR_CONFIG.test(name));
    return mentioned.length > 0 || insists ? unique(mentioned) : candidates[kind];
  };
}

function stemOf(path: string): string {
  return (fileNameOf(path).split('.')[0] ?? '').toLowerCase();
}
