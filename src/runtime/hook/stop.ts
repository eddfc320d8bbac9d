import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import packageFile from '../../../package.json' with { type: 'json' };
import { sidecarPlanPathOf, signOffsPathOf } from '../../core/spec/locate.ts';
import { count } from '../../core/words.ts';
import { currentHead, findBase } from '../../git/base.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { snapshotWorkingTree } from '../../git/snapshot.ts';
import { featureFolder } from '../../store/feature-folder.ts';
import { readRecord, readText, writeJson } from '../../store/files.ts';
import { marksMadeHere } from '../../store/sign-off-marks.ts';
import { explainFailure } from '../failure.ts';
import { findSpec, type Spec } from '../specs.ts';
import { nextRound, type Rounds } from './rounds.ts';
import type { Verdict } from './verdict.ts';

/** What Claude Code tells a Stop hook. */
interface StopEvent {
  session_id?: string;
  cwd?: string;
  permission_mode?: string;
  /** The agent is still at work because a hook sent it back. */
  stop_hook_active?: boolean;
}

/** `reason` goes to the agent, and `systemMessage` to the person. With no `decision`, the agent may stop. */
export interface StopReply {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
}

export interface StopOptions {
  /** From the top of the repository. */
  spec: string;
  base?: string;
  /** The event's JSON. */
  input: string;
  signal?: AbortSignal;
}

interface Memory {
  fingerprint: string;
  verdict: Verdict;
  /** The latest first. */
  sessions: (Rounds & { id: string })[];
}

const MOST_SESSIONS = 20;

/** Says whether the agent may stop. It never throws, and when Surety fails the agent may. */
export async function onStop(options: StopOptions): Promise<StopReply> {
  try {
    const event: StopEvent = JSON.parse(options.input.trim() || '{}');
    // In plan mode the agent may edit nothing, so it could close no gap.
    return event.permission_mode === 'plan' ? {} : await judgeStop(event, options);
  } catch (error) {
    const { message, suggested_next_actions } = explainFailure(error).body;
    return { systemMessage: `Surety did not audit this work. ${[message, ...suggested_next_actions].join(' ')}` };
  }
}

async function judgeStop(event: StopEvent, { spec: path, base, signal }: StopOptions): Promise<StopReply> {
  const repo = await repositoryOf(event, path);
  const spec = findSpec(repo, repo.root, path);
  const fingerprint = await fingerprintOf(repo, spec, base);
  const file = join(repo.stateDir, 'hook', `${spec.feature_id}.json`);
  const memory = readRecord<Memory>(file);
  const isUnchanged = memory?.fingerprint === fingerprint;
  const verdict = isUnchanged
    ? memory.verdict
    : await (await import('./verdict.ts')).verdictOn(repo, spec, base, { signal });

  const id = event.session_id ?? '';
  // Another session may have stopped while the audit ran.
  const sessions = readRecord<Memory>(file)?.sessions ?? [];
  const earlier = sessions.find((session) => session.id === id);
  const rounds = nextRound(earlier, verdict, { fingerprint, isNewTurn: !event.stop_hook_active });
  const others = sessions.filter((session) => session !== earlier).slice(0, MOST_SESSIONS - 1);
  writeJson(file, { fingerprint, verdict, sessions: [{ id, ...rounds }, ...others] } satisfies Memory);

  if (verdict.open === 0) {
    const isNews = verdict.standing && earlier?.fingerprint !== fingerprint;
    return isNews ? { systemMessage: `Surety has nothing to send the agent back for. ${verdict.standing}` } : {};
  }
  if (rounds.stalled <= verdict.limit) return { decision: 'block', reason: verdict.demand };
  return {
    systemMessage: `Surety gave up after ${count(verdict.limit, 'round')} without progress. ${verdict.standing}`,
  };
}

/** The agent may be in a worktree of the project, or have changed folder to somewhere else altogether. */
async function repositoryOf({ cwd = '.' }: StopEvent, specPath: string): Promise<Repository> {
  const here = await openRepository(cwd).catch(() => null);
  return here && existsSync(join(here.root, specPath)) ? here : openRepository(process.env.CLAUDE_PROJECT_DIR ?? '.');
}

/** Of all that an audit reads: the two commits, and the files that git may not see. */
async function fingerprintOf(repo: Repository, spec: Spec, ref: string | undefined): Promise<string> {
  const { feature_id, location, files } = spec;
  const head = await currentHead(repo);
  const commits = await Promise.all([findBase(repo, head, ref), snapshotWorkingTree(repo, head.commit)]);
  const unseen = [
    join(featureFolder(repo.root, feature_id), 'plan.json'),
    ...['surety.yaml', signOffsPathOf(location), sidecarPlanPathOf(location)].map((path) => join(repo.root, path)),
  ];
  const facts = [packageFile.version, commits, files, unseen.map(readText), [...marksMadeHere(repo, feature_id)]];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}
