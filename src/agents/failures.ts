import type { Agent } from '../core/config/config.ts';
import { abridge } from '../core/words.ts';
import type { AgentRequest, Failure, RateLimit } from './executor.ts';

const NAMES = { claude: 'Claude Code', codex: 'Codex', orca: 'Orca' };

const HOW_TO_INSTALL = {
  claude: 'Install it with `npm install -g @anthropic-ai/claude-code`, or name another `agent` in surety.yaml.',
  codex: 'Install it with `npm install -g @openai/codex`, or name another `agent` in surety.yaml.',
  orca: "Register the command line in Orca's settings, or name another `agent` in surety.yaml.",
  command: "Install it, or correct the agent's `run` in surety.yaml. A script in the repository has to be committed.",
};

export const HOW_TO_LOG_IN = {
  claude: 'Run `claude auth login`, or set a valid ANTHROPIC_API_KEY.',
  codex: 'Run `codex login`, or set a valid CODEX_API_KEY.',
};

const nameOf = ({ executor, run = '' }: Agent): string =>
  executor === 'command' ? `The agent \`${abridge(run, 60)}\`` : NAMES[executor];

const failure = (cause: Failure['cause'], message: string, next: string): Failure => ({
  kind: 'failed',
  cause,
  message,
  next,
});

const asInConfig = (ms: number): string => (ms % 60_000 === 0 ? `${ms / 60_000}m` : `${ms / 1000}s`);

export const missingProgram = (agent: Agent, program: string): Failure =>
  failure(
    'missing_program',
    `The agent's program \`${program}\` ${program.includes('/') ? 'does not exist' : 'is not on the PATH'}.`,
    HOW_TO_INSTALL[agent.executor],
  );

export const badLogin = (executor: 'claude' | 'codex', detail: string): Failure =>
  failure('login', `${NAMES[executor]} has no working login: ${abridge(detail, 300)}`, HOW_TO_LOG_IN[executor]);

export const noCredit = (executor: 'claude' | 'codex', detail: string): Failure => ({
  ...badLogin(executor, detail),
  next: 'Add credit to the account, or log in to another.',
});

export const rateLimited = ({ agent }: AgentRequest, detail: string, resetAt: number | null): RateLimit => ({
  kind: 'rate_limited',
  resetAt,
  message: `${nameOf(agent)} is rate limited: ${abridge(detail, 300)}`,
});

export const timedOut = ({ agent, stage, timeoutMs }: AgentRequest): Failure =>
  failure(
    'timeout',
    `${nameOf(agent)} timed out: it did not finish ${stage} within ${asInConfig(timeoutMs)}.`,
    'Raise `limits.stage_timeout` in surety.yaml, or split the spec.',
  );

export const wentIdle = ({ agent, stage, idleTimeoutMs, logFile }: AgentRequest): Failure =>
  failure(
    'idle',
    `${nameOf(agent)} was idle for ${asInConfig(idleTimeoutMs)} in ${stage}, and was stopped.`,
    `Read ${logFile}. If the agent works in silence for that long, raise \`limits.idle_timeout\` in surety.yaml.`,
  );

export const overBudget = ({ agent, stage }: AgentRequest): Failure =>
  failure('budget', `${nameOf(agent)} used up the budget in ${stage}.`, 'Raise `limits.budget_usd` in surety.yaml.');

export const malformedResult = ({ agent, stage, logFile }: AgentRequest, complaint: string): Failure =>
  failure(
    'malformed_result',
    `${nameOf(agent)} gave a malformed result for ${stage}, also when asked to repair it: ${complaint}`,
    agent.executor === 'command'
      ? 'Have the agent write one JSON object, with a `status` of that stage, to the file named by SURETY_RESULT.'
      : `Read ${logFile}, or choose another \`model\` in surety.yaml.`,
  );

export const crashed = ({ agent, stage, logFile }: AgentRequest, detail: string): Failure =>
  failure('crashed', `${nameOf(agent)} failed in ${stage}: ${abridge(detail, 600)}`, `Read ${logFile}.`);
