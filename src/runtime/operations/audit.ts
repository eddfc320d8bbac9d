import { resolve } from 'node:path';
import { type Answer, answer } from '../../core/answer.ts';
import type { Audit } from '../../core/coverage/audit.ts';
import { auditRefusal } from '../../core/coverage/refusal.ts';
import type { Finding } from '../../core/finding.ts';
import { currentHead, findBase } from '../../git/base.ts';
import { changesBetween } from '../../git/changes.ts';
import { snapshotWorkingTree } from '../../git/snapshot.ts';
import { formerPaths } from '../base-spec.ts';
import { refuseTakenId, saveAudit, saveManifests } from '../feature-files.ts';
import { takeIn } from '../inputs.ts';
import { judge, type Watch } from '../judge.ts';
import { currentPlan, readPlanFile } from '../plans.ts';
import { rulesFromBase, type Trust } from '../rules.ts';
import { findSpec } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface AuditOptions extends Place, Trust, Watch {
  spec: string;
  /** The default is the repository's default branch. */
  base?: string;
  /** A plan file, in place of the stored plan or the sidecar. */
  plan?: string;
  /** Ids and ranges: this delivery's scope. */
  only?: string[];
  /** Runs only the tests that matter to the change. The conclusion then carries a reservation. */
  focused?: boolean;
}

/** Judges the working tree against its merge base with the default branch. */
export async function audit(options: AuditOptions): Promise<Answer<Audit>> {
  const { repo, cwd } = await enter(options);
  const checkedOut = await currentHead(repo);
  const spec = findSpec(repo, cwd, options.spec);
  refuseTakenId(repo.root, spec);
  const given = options.plan === undefined ? null : readPlanFile(resolve(cwd, options.plan), options.plan);

  const [base, head] = await Promise.all([
    findBase(repo, checkedOut, options.base),
    snapshotWorkingTree(repo, checkedOut.commit),
  ]);
  const changes = await changesBetween(repo, base.commit, head);
  const trust = { ...options, config: options.config && resolve(cwd, options.config) };
  const intake = await takeIn(
    repo,
    spec,
    await rulesFromBase(repo, spec, base.commit, formerPaths(changes), trust),
    options.only,
  );
  const plan = given ?? (await currentPlan(repo, spec, base.commit));
  saveManifests(repo.root, intake);

  const result = await judge({
    repo,
    inputs: intake.inputs,
    plan,
    base: base.commit,
    head,
    changes,
    mode: options.focused ? 'fast' : 'full',
    specIsPartOfChange: true,
    findings: changes.length === 0 ? [nothingChanged(base.branch)] : [],
    signal: options.signal,
    onProgress: options.onProgress,
  });
  saveAudit(repo.root, result);
  return answer(result, auditRefusal(result));
}

function nothingChanged(branch: string): Finding {
  const next_step = 'Check out the branch with the work, or name an earlier commit with --base.';
  return { code: 'NO_CHANGE', severity: 'note', message: `Nothing differs from ${branch}.`, next_step };
}
