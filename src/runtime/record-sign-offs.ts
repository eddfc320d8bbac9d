import { userInfo } from 'node:os';
import { join } from 'node:path';
import { addSignOffs } from '../core/sign-offs/edit.ts';
import { parseSignOffs, SignOffs } from '../core/sign-offs/sign-offs.ts';
import { marksOf } from '../core/sign-offs/trust.ts';
import { signOffsPathOf } from '../core/spec/locate.ts';
import { askGit } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { withLock } from '../process/lock.ts';
import { readText, writeAtomically } from '../store/files.ts';
import { recordMarks } from '../store/sign-off-marks.ts';
import type { Spec } from './specs.ts';

/** Who signs, and when. */
export async function signature(repo: Repository): Promise<{ by: string; at: string }> {
  const ident = await askGit(repo.root, ['var', 'GIT_AUTHOR_IDENT']);
  return {
    by: /^.*>/.exec(ident ?? '')?.[0] ?? userInfo().username,
    at: new Date().toISOString().replace(/\.\d+/, ''),
  };
}

/** Adds to the spec's sign-off file, and makes the additions count on this machine at once. Returns the file's path. */
export function recordSignOffs(repo: Repository, spec: Spec, additions: Partial<SignOffs>): Promise<string> {
  const path = signOffsPathOf(spec.location);
  return withLock(join(repo.stateDir, 'sign-offs.lock'), async () => {
    const text = readText(join(repo.root, path));
    // A file that cannot be read is refused, not overwritten.
    parseSignOffs(text, path);
    recordMarks(repo, spec.feature_id, marksOf(SignOffs.parse(additions)));
    writeAtomically(join(repo.root, path), addSignOffs(text, additions));
    return path;
  });
}
