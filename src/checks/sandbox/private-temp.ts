import { constants, copyFileSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { realPath } from '../paths.ts';
import type { Confinement } from './policy.ts';

/** Each mount costs time at every start. */
const MOST_UNNAMED_FOLDERS = 24;
const SOCKETS_AND_SCRATCH = /^(\.\w+-unix|ssh-|tmux-|systemd-|snap|hsperfdata_|pytest-of-|jest_|node-compile-cache)/;

/**
 * Mounts a /tmp of the job's own, since tests write there by name. Toolchains are sometimes unpacked in the real one,
 * so its folders show through, read-only: all that the job is seen to use, and as many others as is cheap.
 */
export function privateTemp(job: Confinement): string[] {
  const mentioned = [...mentionsOf(job).matchAll(/\/tmp\/([^/\n:"';]+)/g)];
  const named = new Set(mentioned.flatMap(([, name = '']) => [name, name.split(' ')[0]]));
  const entries = readdirSync('/tmp', { withFileTypes: true }).filter(({ name }) => !SOCKETS_AND_SCRATCH.test(name));
  const others = entries.filter((entry) => entry.isDirectory() && !named.has(entry.name));
  const visible = [
    ...entries.filter(({ name }) => named.has(name)),
    ...others.slice(0, job.lean ? 0 : MOST_UNNAMED_FOLDERS),
  ];
  const mounts = visible.flatMap((entry) => {
    const path = join('/tmp', entry.name);
    return entry.isFile() ? copyAcross(path, join(job.temp, entry.name)) : ['--ro-bind-try', path, path];
  });
  return ['--bind', job.temp, '/tmp', ...mounts];
}

/** A file that a command names may be its input or its output. A copy serves as both. */
function copyAcross(from: string, to: string): [] {
  try {
    copyFileSync(from, to, constants.COPYFILE_EXCL);
  } catch {
    // An earlier start has copied it, or it is not the user's to read.
  }
  return [];
}

function mentionsOf({ repo, env, argv }: Confinement): string {
  const modules = join(repo.root, 'node_modules');
  const searched = (env.PATH ?? '').split(delimiter).filter((folder) => folder.startsWith('/tmp/'));
  const linked = [modules, ...searched]
    .filter((folder) => existsSync(`${folder}/`))
    .flatMap((folder) => {
      const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
      return [folder, ...links.map(({ name }) => join(folder, name))].map(realPath);
    });
  const own = [repo.root, repo.commonDir, repo.stateDir, process.execPath];
  return [...own, ...linked, ...argv, ...Object.values(env)].join('\n');
}
