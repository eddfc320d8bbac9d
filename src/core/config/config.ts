import * as z from 'zod';
import { STAGE_IDS } from '../execution/catalog.ts';
import { CheckLevel, CiTiming, Objective, ProfileName, StagePolicy } from '../execution/choices.ts';
import { readYaml } from '../read-document.ts';
import { unknownKey } from '../schema-faults.ts';
import { Duration } from './duration.ts';
import { Policy } from './policy.ts';

export const CONFIG_FILE = 'surety.yaml';

const Command = z.string().trim().min(1, 'expected a command');

const AgentSettings = z.strictObject({
  executor: z.enum(['claude', 'codex', 'orca', 'command']),
  run: Command.optional().describe('The shell command of a `command` executor'),
  model: z.string().optional(),
  agent: z.enum(['claude', 'codex']).optional().describe('The program that Orca starts'),
});
export type Agent = z.infer<typeof AgentSettings>;

const NamedAgent = z.enum(['claude', 'codex', 'orca']).transform((executor): Agent => ({ executor }));
const hasItsCommand = z.refine<Agent>(
  ({ executor, run }) => executor !== 'command' || run !== undefined,
  'the `command` executor needs `run`',
);

const Role = z.union([
  NamedAgent,
  AgentSettings.extend({
    fallback: z.union([NamedAgent, AgentSettings.check(hasItsCommand)]).optional(),
  }).check(hasItsCommand),
]);
export type Role = Agent & { fallback?: Agent };

export const Check = z.strictObject({
  run: Command,
  report: z.string().optional().describe('JUnit XML that the command writes: a path or glob'),
  focus: Command.optional().describe('Runs only the test files that stand in for {files}'),
  level: CheckLevel.default('test'),
  modes: z
    .array(z.enum(['fast', 'full', 'merge']))
    .min(1)
    .default(['fast', 'full', 'merge']),
  required: z.boolean().default(true),
  before: Command.optional(),
  after: Command.optional().describe('Runs even when the check fails'),
  exclusive: z.boolean().default(false).describe('Never runs beside another run of itself on this machine'),
  timeout: Duration.prefault('30m'),
  retries: z.int().min(0).max(5).default(1).describe('How often a failed test is tried again'),
  env: z.array(z.string()).default([]).describe('Secret variables that this check may see'),
});
export type Check = z.infer<typeof Check>;

/** A policy on a control is no slip of the pen. It is refused later, with the other conflicts and the reason. */
const namesStages = z.superRefine<Record<string, unknown>>((stages, context) => {
  for (const key of Object.keys(stages)) {
    if ([...STAGE_IDS, 'ci', 'merge'].includes(key)) continue;
    context.addIssue({ code: 'custom', path: [key], message: unknownKey(key, STAGE_IDS) });
  }
});

const Execution = z.strictObject({
  profile: ProfileName.optional(),
  objective: Objective.optional(),
  stages: z.record(z.string(), StagePolicy).check(namesStages).default({}),
  ci: CiTiming.optional().describe('Whether the review waits for CI or runs beside it'),
  security_paths: z.array(z.string()).default([]).describe('Globs that replace the default sensitive paths'),
});
export type ExecutionSettings = z.infer<typeof Execution>;

const Limits = z.strictObject({
  rounds: z.int().min(1).default(3).describe('Rounds without progress before a run stops'),
  parallel: z.int().min(1).default(4).describe('Features worked on at once'),
  stage_timeout: Duration.prefault('60m'),
  idle_timeout: Duration.prefault('10m'),
  ci_timeout: Duration.prefault('30m'),
  pause_timeout: Duration.prefault('6h').describe('The longest that a run waits out rate limits'),
  budget_usd: z.number().positive().default(20),
  budget_tokens: z.int().positive().default(50_000_000).describe('Bounds agents that report no cost'),
});
export type Limits = z.infer<typeof Limits>;

export const Config = z.strictObject({
  agent: Role.optional(),
  roles: z
    .strictObject({
      issue_review: Role,
      plan: Role,
      implement: Role,
      qa: Role,
      review: Role,
      resolve: Role,
      rereview: Role,
    })
    .partial()
    .default({}),
  setup: Command.optional().describe('Prepares a fresh checkout'),
  copy: z.array(z.string()).default([]).describe('Ignored files that a checkout needs'),
  checks: z
    .record(z.string().regex(/^[\w.-]{1,64}$/, 'a check is named in letters, digits, ".", "_" and "-"'), Check)
    .default({}),
  env: z.array(z.string()).default([]).describe('Secret variables that `setup` and every check may see'),
  allowed_commands: z.array(Command).default([]).describe('Prefixes of the checks that an agent may add'),
  execution: Execution.prefault({}),
  sandbox: z.enum(['auto', 'required', 'off']).default('auto'),
  code_host: z.literal('github').optional().describe('When absent, nothing leaves the machine'),
  trusted_authors: z.array(z.string()).default([]).describe("Accounts besides the token's whose receipts count"),
  notify: Command.optional().describe('Gets the summary on stdin when a feature is ready or needs a person'),
  limits: Limits.prefault({}),
  planning: z.strictObject({ spec_traceability: Policy.prefault({}) }).prefault({}),
});
export type Config = z.infer<typeof Config>;

export function parseConfig(text: string, path = CONFIG_FILE): Config {
  return readYaml(Config, { path, text, errorCode: 'CONFIG_INVALID' });
}

export const policyOf = (config: Config): Policy => config.planning.spec_traceability;

export const hasReport = ({ checks }: Config): boolean => Object.values(checks).some(({ report }) => report);

export const runsOnlyAtMerge = ({ modes }: Check): boolean => modes.every((mode) => mode === 'merge');
