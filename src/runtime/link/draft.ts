import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type AgentOutcome, runAgent } from '../../agents/run-agent.ts';
import { projectSecrets } from '../../checks/project-secrets.ts';
import type { Agent } from '../../core/config/config.ts';
import { agentsFor } from '../../core/config/roles.ts';
import { SuretyError } from '../../core/errors.ts';
import { idsOf, labelOf, type Obligation } from '../../core/spec/manifest.ts';
import type { Repository } from '../../git/repository.ts';
import { attachWorktree, removeWorktree } from '../../git/worktree.ts';
import { withLock } from '../../process/lock.ts';
import { endOrphan } from '../../process/supervise.ts';
import { firstOf } from '../../report/text/layout.ts';
import { featureFile, specText } from '../feature-files.ts';
import type { Inputs } from '../inputs.ts';
import type { Watch } from '../judge.ts';
import { fenced, promptText } from '../prompt-files.ts';
import type { Candidate } from './catalog.ts';
import { Links } from './links.ts';

/** What an agent or a person is asked to pair up. */
export interface Pairing {
  obligations: Obligation[];
  tests: Candidate[];
}

const Draft = z.object({ status: z.literal('LINKED'), links: Links });
type Draft = z.infer<typeof Draft>;

/** The agent can read the others for itself. */
const MOST_TESTS_LISTED = 1000;

/** Has the planner's agent draft links, in a checkout of `commit` that is then thrown away. */
export function askAgent(repo: Repository, commit: string, inputs: Inputs, pairing: Pairing, watch: Watch) {
  const { feature_id, config, manifest } = inputs;
  const scratch = join(repo.stateDir, 'link', feature_id);
  const [cwd, pidFile] = [join(scratch, 'checkout'), join(scratch, 'agent.pid')];
  const clear = async () => {
    await endOrphan(pidFile);
    await removeWorktree(repo, cwd);
    rmSync(scratch, { recursive: true, force: true });
  };
  const ask = (agent: Agent, budgetUsd: number): Promise<AgentOutcome<Draft>> =>
    runAgent({
      agent,
      stage: 'link',
      cwd,
      writable: false,
      prompt: promptFor(feature_id, pairing),
      context: {
        feature_id,
        stage: 'link',
        spec: specText(inputs),
        manifest,
        obligation_ids: idsOf(pairing.obligations),
        tests: pairing.tests,
      },
      resultSchema: Draft,
      attemptDir: join(scratch, 'attempt'),
      logFile: featureFile(repo.root, feature_id, 'logs/link.log'),
      pidFile,
      commands: [],
      secrets: projectSecrets(repo.root, config),
      timeoutMs: config.limits.stage_timeout,
      idleTimeoutMs: config.limits.idle_timeout,
      budgetUsd,
      signal: watch.signal,
      onActivity: watch.onProgress,
    });

  return withLock(`${scratch}.lock`, async (): Promise<Links> => {
    await clear();
    try {
      await attachWorktree(repo, cwd, commit);
      const [agent, fallback] = agentsFor(config, 'plan');
      const first = await ask(agent, config.limits.budget_usd);
      const fallsBack = fallback && first.kind !== 'result' && first.kind !== 'aborted';
      const outcome = fallsBack ? await ask(fallback, config.limits.budget_usd - first.usage.cost_usd) : first;
      if (outcome.kind === 'result') return outcome.result.links;
      if (outcome.kind === 'aborted') throw new DOMException('Interrupted.', 'AbortError');
      throw new SuretyError('AGENT_FAILED', outcome.message, {
        next: [
          outcome.kind === 'failed' ? outcome.next : 'Try again later.',
          'Or choose the tests yourself: add --pick.',
        ],
        blocked: true,
        retryable: outcome.kind === 'rate_limited',
      });
    } finally {
      await clear();
    }
  });
}

function promptFor(feature_id: string, { obligations, tests }: Pairing): string {
  const obligationLines = obligations.flatMap((obligation) => [
    `${labelOf(obligation)}  ${obligation.title}`,
    ...[obligation.notes ?? [], (obligation.scenarios ?? []).map(({ title, text }) => `Scenario "${title}": ${text}`)]
      .flat()
      .map((detail) => detail.replace(/^/gm, '  ')),
  ]);
  const testLines = firstOf(tests, MOST_TESTS_LISTED, ({ link, file, needs_change }) => [
    JSON.stringify({ test: link, file, needs_change }),
  ]);
  return `${promptText('link', { feature_id, obligations: fenced(obligationLines.join('\n')), tests: fenced(testLines.join('\n')) })}\n`;
}
