import type { AgentRequest } from './executor.ts';

/** Bash is here for `git diff` and the like: with no rule, Claude Code runs only commands that change nothing. */
const READING_TOOLS = 'Read,Grep,Glob,Bash';
const SIMPLE_COMMAND = /(?:"[^"]*"|'[^']*'|[<>]&|[^;&|\n])+/g;
const PLACEHOLDER_OR_REDIRECTION = /\s+(\{files\}|\d?[<>]).*/s;

/** The least that the stage needs. Nothing that the worktree configures is loaded: no settings, hooks or servers. */
export function permissionFlags({ writable, commands }: Pick<AgentRequest, 'writable' | 'commands'>): string[] {
  const always = ['--setting-sources', 'user', '--strict-mcp-config', '--permission-prompts', 'none'];
  if (!writable) return [...always, '--permission-mode', 'dontAsk', '--tools', READING_TOOLS];
  // As JSON, because --allowedTools cuts its rules at commas and spaces.
  const settings = JSON.stringify({ permissions: { allow: commandRules(commands) } });
  return [
    ...always,
    '--permission-mode',
    'acceptEdits',
    '--tools',
    `${READING_TOOLS},Edit,Write,NotebookEdit`,
    '--settings',
    settings,
  ];
}

/** Claude Code judges each part of a compound command by itself. Further arguments, such as a test file, may follow. */
function commandRules(commands: string[]): string[] {
  const parts = commands.flatMap((command) => command.match(SIMPLE_COMMAND) ?? []);
  const prefixes = new Set(parts.map((part) => part.replace(PLACEHOLDER_OR_REDIRECTION, '').trim()).filter(Boolean));
  return [...prefixes].flatMap((prefix) => [`Bash(${prefix})`, `Bash(${prefix} *)`]);
}
