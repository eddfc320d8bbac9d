import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { PACKAGE_ROOT, type Project } from '../support/project.ts';
import { type Script, startModelServer } from './model-server.ts';

export const REAL_AGENTS = ['claude', 'codex'] as const;

/**
 * Puts the real `claude` and `codex` on the project's PATH, with a made-up key and a scripted model.
 * Start them with `project.env` alone. The server closes when the test ends.
 */
export async function connectRealAgents(project: Project, script: Script) {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    throw new Error('Real agents run only where there is no network. Use `npm run test:agents`.');
  }
  const model = await startModelServer(script);
  onTestFinished(model.close);
  for (const name of REAL_AGENTS) {
    symlinkSync(join(PACKAGE_ROOT, '.cache/agents/node_modules/.bin', name), join(project.bin, name));
  }
  Object.assign(project.env, {
    SHELL: join(project.bin, 'bash'),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'made-up-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CODEX_API_KEY: 'made-up-key',
  });
  mkdirSync(join(project.home, '.codex'), { recursive: true });
  writeFileSync(
    join(project.home, '.codex/config.toml'),
    `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"

# As for a user who has worked in the repository before. Worktrees inherit the trust.
[projects."${project.root}"]
trust_level = "trusted"
`,
  );
  return model;
}
