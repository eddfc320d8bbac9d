import { basename, relative, resolve } from 'node:path';
import { SuretyError } from '../core/errors.ts';
import { featureIdOf } from '../core/spec/locate.ts';
import { listSome } from '../core/words.ts';
import type { Repository } from '../git/repository.ts';
import { knownFeatures } from '../store/feature-folder.ts';
import { parseIssueName, pathOfIssue } from './code-host/issue-name.ts';

/** The id of a feature that Surety has seen, from that id, its branch, its spec or its issue. */
export function featureIdFrom(repo: Repository, cwd: string, name: string): string {
  const known = knownFeatures(repo.root);
  const issue = parseIssueName(name);
  const fromPath = featureIdOf(
    issue ? pathOfIssue(issue) : relative(repo.root, resolve(cwd, name)),
    basename(repo.root),
  );
  const id = [name, fromPath].find((candidate) => known.includes(candidate));
  if (id) return id;
  const others = known.length > 0 ? ` It knows ${listSome(known)}.` : '';
  throw new SuretyError('FEATURE_UNKNOWN', `Surety knows no feature "${name}".${others}`, {
    next: 'Start one with `surety run <spec>` or `surety audit <spec>`.',
  });
}
