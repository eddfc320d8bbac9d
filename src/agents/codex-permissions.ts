import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../checks/paths.ts';
import { packageCaches, startupScripts } from '../checks/sandbox/policy.ts';
import type { AgentRequest } from './executor.ts';

/** The least that the stage needs. Nothing that the worktree configures is loaded. */
export function permissionFlags({ cwd, writable }: AgentRequest): string[] {
  const folder = realpathSync(cwd);
  const settings = [
    'approval_policy="never"',
    'web_search="disabled"',
    // A worktree inherits the trust of its repository, and a trusted `.codex/` starts programs outside the sandbox.
    `projects={${JSON.stringify(folder)}={trust_level="untrusted"}}`,
  ];
  if (writable) {
    // Without this a test cannot even listen on loopback.
    settings.push('sandbox_workspace_write.network_access=true');
    settings.push(`sandbox_workspace_write.writable_roots=${JSON.stringify(writableCaches(folder))}`);
    // Some tools ignore TMPDIR, so /tmp stays open unless the worktree's siblings are in it.
    if (folder.startsWith(`${realpathSync('/tmp')}/`)) settings.push('sandbox_workspace_write.exclude_slash_tmp=true');
  }
  return ['--sandbox', writable ? 'workspace-write' : 'read-only', ...settings.flatMap((setting) => ['-c', setting])];
}

/** Go, Maven, Gradle and Cargo cannot run a test without writing to their caches. */
function writableCaches(worktree: string): string[] {
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const holdsScripts = (folder: string) => startupScripts(process.env).some((script) => isWithin(folder, script));
  return packageCaches(process.env)
    .filter((cache) => isFolder(cache) && !isWithin(cache, worktree))
    .flatMap((cache) => (holdsScripts(cache) ? readdirSync(cache).map((name) => join(cache, name)) : cache))
    .filter((folder) => isFolder(folder) && !holdsScripts(folder));
}
