import type { Audit } from '../../core/coverage/audit.ts';
import { agentWork } from '../../core/cycle/audit-digest.ts';
import { citationOf } from '../../core/spec/citation.ts';
import { signOffsPathOf } from '../../core/spec/locate.ts';
import { inWords, shellWord } from '../../core/words.ts';
import type { Repository } from '../../git/repository.ts';
import { countsLine } from '../../report/counts.ts';
import { auditBlocks } from '../../report/text/audit.ts';
import { page } from '../../report/text/layout.ts';
import type { Watch } from '../judge.ts';
import { audit } from '../operations/audit.ts';
import { fenced } from '../prompt-files.ts';
import { rulesFromBase } from '../rules.ts';
import type { Spec } from '../specs.ts';

/** As much of an audit as the hook needs to answer again without one. */
export interface Verdict {
  /** How many things an agent can close. */
  open: number;
  /** What the agent is told when there are any. */
  demand: string;
  /** For the person: where the feature stands, unless all is well. */
  standing: string | null;
  /** `limits.rounds` */
  limit: number;
}

export async function verdictOn(
  repo: Repository,
  spec: Spec,
  base: string | undefined,
  watch: Watch,
): Promise<Verdict> {
  const { data } = await audit({ cwd: repo.root, spec: spec.location.path, base, focused: true, ...watch });
  // The agent could raise or lower the limit in the working tree's config.
  const { config } = await rulesFromBase(repo, spec, data.base_sha, (path) => path, {});
  const work = agentWork(data);
  const isUnverified = data.conclusion === 'failed' || data.conclusion === 'not_verified';
  const standing = `${data.feature_id}: ${inWords(data.conclusion)}, ${countsLine(data.rollup)}.`;
  return {
    open: work.entries.length + work.checks.length + work.findings.length,
    demand: demandFor({ ...data, ...work }, spec),
    standing: isUnverified ? `${standing} See \`surety explain ${shellWord(data.feature_id)}\`.` : null,
    limit: config.limits.rounds,
  };
}

function demandFor(work: Audit, { feature_id, location }: Spec): string {
  const [first] = work.entries;
  return page(
    `Surety audited the working tree against ${location.path}, and the work is not done. Close these, then finish:`,
    fenced(page(...auditBlocks({ ...work, not_linked: false })).replace(/^ {2}/gm, '')),
    [
      ...(first
        ? [
            `A test counts for an obligation when its name cites it, as in "${citationOf(feature_id, first)} …", ` +
              `or when \`links\` in ${signOffsPathOf(location)} names it. It must fail if the code is wrong.`,
          ]
        : []),
      'Do not weaken a test, edit the spec or surety.yaml, or waive anything. If something cannot be done, say why.',
    ],
  );
}
