import { spawnSync } from 'node:child_process';
import type { Project } from '../support/project.ts';

export const SETTINGS = '.claude/settings.local.json';

/** Runs the installed command as Claude Code does: through a shell, with the event on stdin. */
export function stop(
  project: Pick<Project, 'root' | 'env' | 'read'>,
  event: { cwd?: string } & Record<string, unknown> = {},
) {
  const { command } = JSON.parse(project.read(SETTINGS)).hooks.Stop.at(-1).hooks[0];
  const { cwd = project.root } = event;
  const input = JSON.stringify({ session_id: 'one', hook_event_name: 'Stop', stop_hook_active: true, cwd, ...event });
  const env = { ...project.env, CLAUDE_PROJECT_DIR: project.root };
  const { status, stdout } = spawnSync('sh', ['-c', command], { cwd, env, input, encoding: 'utf8' });
  return { status, ...JSON.parse(stdout || '{}') };
}
