import { askGit, git, gitBytes, splitNul } from './git.ts';
import type { Repository } from './repository.ts';

export interface FileAt {
  commit: string;
  path: string;
}

/** Reads any number of files with one git process. A file that is not there is null. */
export async function readFiles(repo: Repository, files: FileAt[]): Promise<(string | null)[]> {
  if (files.length === 0) return [];
  const names = files.map(({ commit, path }) => `${commit}:${path}`);
  const output = await gitBytes(repo.root, ['cat-file', '--batch', '-z'], { input: `${names.join('\0')}\0` });
  const decoder = new TextDecoder();
  let offset = 0;
  return names.map((name) => {
    const headerEnd = output.indexOf('\n', offset);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('utf8', offset, headerEnd)) ?? [];
    if (!type) {
      // The answer repeats the name, which may hold line ends of its own.
      offset = output.indexOf('\n', offset + Buffer.byteLength(name)) + 1;
      return null;
    }
    offset = headerEnd + 1 + Number(size) + 1;
    return type === 'blob' ? decoder.decode(output.subarray(headerEnd + 1, offset - 1)) : null;
  });
}

export function readFilesAt(repo: Repository, commit: string, paths: string[]): Promise<(string | null)[]> {
  const files = paths.map((path) => ({ commit, path }));
  return readFiles(repo, files);
}

export async function listFiles(repo: Repository, commit: string, folder = '.'): Promise<string[]> {
  return splitNul(
    await git(repo.root, ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--name-only', commit, '--', folder]),
  );
}

export function resolveCommit(repo: Repository, ref: string): Promise<string | null> {
  return askGit(repo.root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}

export async function isAncestor(repo: Repository, ancestor: string, descendant: string): Promise<boolean> {
  return (await askGit(repo.root, ['merge-base', '--is-ancestor', ancestor, descendant])) !== null;
}
