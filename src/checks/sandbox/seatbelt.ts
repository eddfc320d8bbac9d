import { realPath } from '../paths.ts';
import { type Confined, type Confinement, credentials, homesOf, packageCaches, startupScripts } from './policy.ts';

const subpaths = (paths: string[]) =>
  paths.map((path) => `(subpath ${JSON.stringify(realPath(path) ?? path)})`).join(' ');

/** The last rule that matches decides. macOS cannot give a process a /tmp of its own, so the shared one is writable. */
export function seatbelt(program: string, job: Confinement): Confined {
  const { repo, dir, temp, env } = job;
  // Git stops at a config that it may not read, and this sandbox has no way to show it an empty one.
  const secrets = credentials(job).filter((path) => !path.startsWith(repo.commonDir));
  const profile = [
    '(version 1) (allow default) (deny file-write*)',
    `(allow file-write* ${subpaths(['/dev', '/private/tmp', '/private/var/folders', ...packageCaches(env, homesOf(job))])})`,
    `(deny file-write* ${subpaths([repo.root, repo.commonDir, repo.stateDir, ...startupScripts(env, homesOf(job))])})`,
    `(allow file-write* ${subpaths([dir, temp])})`,
    `(deny file-read* file-write* ${subpaths(secrets)})`,
  ];
  return { argv: [program, '-p', profile.join('\n'), ...job.argv], env };
}
