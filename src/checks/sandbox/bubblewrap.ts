import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { unique } from '../../core/collections.ts';
import { readText } from '../../store/files.ts';
import { isWithin, realPath } from '../paths.ts';
import {
  type Confined,
  type Confinement,
  credentials,
  homesOf,
  packageCaches,
  registrySettings,
  startupScripts,
} from './policy.ts';
import { privateTemp } from './private-temp.ts';

/** With its own process ids, a check cannot read Surety's environment from /proc, and leaves no daemon behind. */
export const ISOLATION = '--ro-bind / / --dev /dev --proc /proc --unshare-pid --die-with-parent --cap-drop ALL'.split(
  ' ',
);

/** Later mounts cover earlier ones, so the order is: all read-only, private /tmp and home, writable, hidden. */
export function bubblewrap(program: string, job: Confinement): Confined {
  const homes = homesOf(job).filter((home) => !['/', '/tmp', null].includes(realPath(home)));
  const argv = [
    program,
    ...ISOLATION,
    ...privateTemp(job),
    ...homes.flatMap((home) => throwawayHome(realPath(home) ?? home)),
    ...packageCaches(job.env, homes).flatMap((cache) => writableCache(cache, homes, job)),
    ...[job.repo.root, job.repo.stateDir, ...startupScripts(job.env, homes)].flatMap((path) =>
      mount('--ro-bind', path),
    ),
    ...mount('--bind', job.dir),
    // In an agent's worktree this file says where git finds its hooks and settings.
    ...(lstatSync(join(job.dir, '.git'), { throwIfNoEntry: false })?.isFile()
      ? mount('--ro-bind', join(job.dir, '.git'))
      : []),
    ...mount('--bind', job.temp),
    ...hidden(job),
    ...['--chdir', job.dir, '--', ...job.argv],
  ];
  // The path of a socket has a short limit, which the temp folder's own path can pass.
  return { argv, env: { ...job.env, TMPDIR: '/tmp' } };
}

function mount(option: string, path: string): string[] {
  const real = realPath(path);
  return real ? [option, real, real] : [];
}

const readOnly = (path: string): string[] =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
    ? ['--symlink', readlinkSync(path), path]
    : ['--ro-bind-try', path, path];

/** Tools may make their dotfiles, which are thrown away. What is there already cannot be changed. */
const throwawayHome = (home: string): string[] => [
  ...['--tmpfs', home],
  ...readdirSync(home).flatMap((name) => readOnly(join(home, name))),
];

function writableCache(cache: string, homes: string[], { repo }: Confinement): string[] {
  const home = homes.find((folder) => isWithin(folder, cache));
  const path = relative(home ?? '/', cache);
  if (home && !existsSync(join(home, path.split('/')[0] ?? ''))) {
    // The user has never run this tool, so its folder is not made in their home.
    const standIn = join(dirname(repo.stateDir), 'caches', path);
    mkdirSync(standIn, { recursive: true });
    return ['--bind', standIn, join(realPath(home) ?? home, path)];
  }
  try {
    if (existsSync(dirname(cache))) mkdirSync(cache, { recursive: true });
  } catch {
    // A cache that the user cannot make is one that the check cannot have.
  }
  return mount('--bind', cache);
}

function hidden(job: Confinement): string[] {
  const substitute = (path: string, name: string, text: string) => {
    const file = join(dirname(job.temp), `substitute-${name}`);
    writeFileSync(file, text);
    return ['--ro-bind', file, path];
  };
  const isVisible = (path: string) => !isWithin(path, job.dir);
  const present = (paths: string[]) => unique(paths.flatMap((path) => realPath(path) ?? [])).filter(isVisible);
  return [
    ...present(credentials(job)).flatMap((path) =>
      statSync(path).isDirectory() ? ['--tmpfs', path] : substitute(path, 'empty', ''),
    ),
    ...present(job.installs ? [] : registrySettings()).flatMap((path) =>
      substitute(path, basename(path), (readText(path) ?? '').replace(/^.*(_auth|_password|npmAuth).*$/gm, '')),
    ),
  ];
}
