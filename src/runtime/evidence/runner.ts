import { statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { runCheck } from '../../checks/run-check.ts';
import type { Check } from '../../core/config/config.ts';
import type { RunResult } from '../../core/proof/check-outcome.ts';
import type { RunName, RunRecord } from '../../core/proof/evidence.ts';
import type { Overlay } from '../../core/proof/trees.ts';
import { openCache } from './cache.ts';
import type { EvidenceRequest } from './request.ts';

export interface NamedCheck {
  name: string;
  check: Check;
  argv?: string[];
}

export interface Job extends NamedCheck {
  /** `base` is made only to see whether a failure is inherited. */
  run: RunName | 'base';
  overlay?: Overlay;
  focus?: string[];
  timeoutMs?: number;
  /** A second try, which is not listed as a run of its own. */
  again?: boolean;
}

const PROGRESS: Record<Job['run'], string> = {
  head: '',
  without: ' without the change',
  hollow: ' with the change hollowed',
  twist: ' with wrong return values',
  old_tests: " with the base's tests",
  base: ' on the base',
};

export type Runner = ReturnType<typeof createRunner>;

/** Runs checks, keeps a list of the runs, and reuses results. */
export function createRunner({ repo, config, base, head, logDir, signal, onProgress }: EvidenceRequest) {
  const cache = openCache(repo);
  const records: RunRecord[] = [];
  const copies = config.copy.length === 0 ? [] : globSync(config.copy, { cwd: repo.root, dot: true }).sort();
  const setUp = [
    config.setup,
    config.sandbox,
    process.version,
    process.env.PATH,
    copies.map((path) => [path, statSync(join(repo.root, path)).mtimeMs]),
  ];
  const commitOf = ({ run }: Job) => (run === 'base' ? base : head);
  const inputsOf = (job: Job) => {
    const variables = [...config.env, ...job.check.env].map((name) => process.env[name]);
    return [
      commitOf(job),
      job.run === 'head',
      job.check,
      job.argv,
      [...(job.overlay ?? [])],
      job.focus,
      setUp,
      variables,
    ];
  };
  function record({ run, name, again }: Job, result: RunResult, reused: boolean): RunResult {
    if (run !== 'base' && !again) records.push({ run, check: name, duration_ms: result.durationMs, reused });
    return result;
  }

  return {
    records,
    recall(job: Job): RunResult | null {
      const result = cache.get(inputsOf(job));
      return result && record(job, result, true);
    },
    remember: (job: Job, result: RunResult) => cache.put(inputsOf(job), result),
    async run(job: Job): Promise<RunResult> {
      signal?.throwIfAborted();
      onProgress?.(`Running ${job.name}${PROGRESS[job.run]}${job.again ? ' again' : ''}`);
      const logFile = join(logDir, `${job.name.replace(/[^\w.-]/g, '_')}.${job.run}.log`);
      const { ended, ...result } = await runCheck(repo, config, {
        ...job,
        commit: commitOf(job),
        keepGoing: job.run !== 'head',
        signal,
        logFile,
      });
      signal?.throwIfAborted();
      if (ended === 'aborted') throw new Error(`The check ${job.name} was stopped.`);
      return record(job, { ...result, ended }, false);
    },
  };
}
