import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Agent } from '../core/config/config.ts';
import { messageOf, SuretyError } from '../core/errors.ts';
import { abridge } from '../core/words.ts';
import { readText } from '../store/files.ts';
import { askProgram } from './ask.ts';
import { HOW_TO_LOG_IN, missingProgram } from './failures.ts';
import { HOW_TO_REACH_ORCA, requireOrcaReady } from './orca-client.ts';
import { findMissingProgram } from './programs.ts';

export interface Probe {
  ok: boolean;
  detail: string;
  next_step?: string;
}

export function requireAgentProgram(agent: Agent, cwd: string): void {
  const program = findMissingProgram(agent, cwd);
  if (!program) return;
  const { message, next } = missingProgram(agent, program);
  throw new SuretyError('AGENT_MISSING', message, { next });
}

/** Whether the agent is installed and logged in. Calls no model. */
export async function probeAgent(agent: Agent, cwd = process.cwd()): Promise<Probe> {
  const program = findMissingProgram(agent, cwd);
  if (program) {
    const { message, next } = missingProgram(agent, program);
    return { ok: false, detail: message, next_step: next };
  }
  switch (agent.executor) {
    case 'command':
      return { ok: true, detail: `runs \`${agent.run}\`` };
    case 'orca':
      return requireOrcaReady(cwd).then(
        () => ({ ok: true, detail: 'Orca is running' }),
        (error) => ({ ok: false, detail: `Orca: ${messageOf(error)}`, next_step: HOW_TO_REACH_ORCA }),
      );
    default:
      return probeLogin(agent.executor);
  }
}

async function probeLogin(program: 'claude' | 'codex'): Promise<Probe> {
  // Away from the repository, whose own settings for the agent must not run.
  const ask = (...args: string[]) => askProgram([program, ...args], homedir());
  const [version, login] = await Promise.all([
    ask('--version'),
    ask(program === 'claude' ? 'auth' : 'login', 'status'),
  ]);
  if (!version.ok) {
    const detail = `\`${program} --version\` failed: ${abridge(version.stderr, 200)}`;
    return { ok: false, detail, next_step: `Install ${program} again.` };
  }
  const name = abridge(version.stdout, 80);
  if (login.ok) return { ok: true, detail: `${name}, logged in` };
  if (program === 'codex' && codexNeedsNoLogin())
    return { ok: true, detail: `${name}, with a key or provider of its own` };
  return { ok: false, detail: `${name}, not logged in`, next_step: HOW_TO_LOG_IN[program] };
}

/** `codex login status` knows of neither. */
function codexNeedsNoLogin(): boolean {
  const config = readText(join(process.env.CODEX_HOME ?? join(homedir(), '.codex'), 'config.toml')) ?? '';
  return Boolean(process.env.CODEX_API_KEY) || /^\s*model_provider\s*=\s*["'](?!openai["'])/m.test(config);
}
