import { join } from 'node:path';
import { findMissingProgram } from '../../agents/programs.ts';
import { detectProject, evidenceFor } from '../../checks/detect/detect-project.ts';
import { CONFIG_FILE, type Config, parseConfig, policyOf } from '../../core/config/config.ts';
import type { EvidenceLevel } from '../../core/config/policy.ts';
import { currentHead } from '../../git/base.ts';
import { openRepository } from '../../git/repository.ts';
import { readText, writeAtomically } from '../../store/files.ts';
import type { Watch } from '../judge.ts';
import { configText, writeConfigSchema } from '../setup/config-text.ts';
import type { Diagnosis } from '../setup/diagnosis.ts';
import { tryChecks } from '../setup/try-checks.ts';
import type { Place } from './place.ts';

export interface Question {
  message: string;
  /** Absent when the answer is free text. */
  choices?: string[];
}

export interface InitOptions extends Place, Watch {
  /** Replaces a surety.yaml that is there. */
  force?: boolean;
  /** False skips the trial run of the checks. */
  check?: boolean;
  /** Called only for what cannot be detected. Null or an empty answer takes the default. */
  ask?: (question: Question) => Promise<string | null>;
}

export interface InitResult {
  path: string;
  /** False when a surety.yaml was there, and was kept. The rest then describes that file. */
  written: boolean;
  agent: string | null;
  setup: string | null;
  checks: Config['checks'];
  evidence: EvidenceLevel;
  /** What is left for the user to do. */
  notes: string[];
  trials: Diagnosis[];
  /** Null when no check was run. */
  works: boolean | null;
}

const AGENTS = ['claude', 'codex', 'orca'] as const;

export async function init(options: InitOptions = {}): Promise<InitResult> {
  const repo = await openRepository(options.cwd ?? process.cwd());
  const head = await currentHead(repo);
  const path = join(repo.root, CONFIG_FILE);
  const kept = options.force ? null : readText(path);
  const { text, notes } =
    kept === null
      ? await draftConfig(repo.root, options.ask)
      : { text: kept, notes: [`${CONFIG_FILE} is already there, and was kept. \`surety init --force\` replaces it.`] };
  const config = parseConfig(text);
  if (kept === null) writeAtomically(path, text);
  writeConfigSchema(repo.root);

  const trials = options.check === false ? [] : await tryChecks(repo, config, head.commit, options);
  return {
    path,
    written: kept === null,
    agent: config.agent?.executor ?? null,
    setup: config.setup ?? null,
    checks: config.checks,
    evidence: policyOf(config).evidence,
    notes,
    trials,
    works: trials.length > 0 ? trials.every(({ ok }) => ok) : null,
  };
}

export async function draftConfig(root: string, ask?: InitOptions['ask']): Promise<{ text: string; notes: string[] }> {
  const installed: string[] = AGENTS.filter((executor) => !findMissingProgram({ executor }, root));
  const chosen =
    installed.length > 1 && (await ask?.({ message: 'Which agent should do the work?', choices: installed }));
  const agent = installed.find((name) => name === chosen) ?? installed[0] ?? null;

  const project = detectProject(root);
  const notes = [...project.advice];
  if (project.runners.length === 0) {
    const run = (await ask?.({ message: 'Which command runs the tests?' }))?.trim();
    if (run) project.checks.test = { run };
    else notes.push(`No test runner was found. Add your test command under \`checks\` in ${CONFIG_FILE}.`);
  }
  if (project.checks.test && evidenceFor(project.checks) !== 'proof') {
    notes.push('With no `report`, a requirement counts once its files change. Add one, then set `evidence: proof`.');
  }
  if (!agent)
    notes.push('No agent was found. `surety audit` needs none; for `surety run`, install one and set `agent`.');
  return { text: configText(agent, project), notes };
}
