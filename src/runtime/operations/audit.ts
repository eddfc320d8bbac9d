import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Answer, answer } from '../../core/answer.ts';
import type { Audit } from '../../core/coverage/audit.ts';
import { type AuditedSpec, type ChangeAudit, worstConclusion } from '../../core/coverage/change-audit.ts';
import { auditRefusal } from '../../core/coverage/refusal.ts';
import { type ErrorBody, errorBody, SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { listSome } from '../../core/words.ts';
import { formerPaths } from '../base-spec.ts';
import { withoutArchiving } from '../discovery/archiving.ts';
import { nothingChanged } from '../discovery/no-change.ts';
import { judgeUnlessNoWork } from '../discovery/no-work.ts';
import { touchesOnlySpecs } from '../discovery/specs-only.ts';
import { type ChangeOptions, type WorkingChange, workingChange } from '../discovery/working-change.ts';
import { refuseTakenId, saveAudit, saveManifests } from '../feature-files.ts';
import { takeIn } from '../inputs.ts';
import { judge, type Trial, type Watch } from '../judge.ts';
import { currentPlan, readPlanFile } from '../plans.ts';
import { rulesFromBase, type Trust } from '../rules.ts';
import { findSpec, type Spec } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface AuditOptions extends Place, Trust, Watch, ChangeOptions {
  spec: string;
  /** A plan file, in place of the stored plan or the sidecar. */
  plan?: string;
  /** Ids and ranges: this delivery's scope. */
  only?: string[];
  /** Runs only the tests that matter to the change. The conclusion then carries a reservation. */
  focused?: boolean;
}

export interface ChangeAuditOptions extends Partial<AuditOptions> {
  /** A change for which no spec is found then blocks. */
  requireSpec?: boolean;
}

/** Judges the working tree against its merge base with the default branch. */
export async function audit(options: AuditOptions): Promise<Answer<Audit>> {
  const { repo, cwd } = await enter(options);
  const spec = findSpec(repo, cwd, options.spec);
  const result = await auditAgainst(spec, await workingChange(repo, options), [], { ...options, cwd });
  return answer(result, auditRefusal(result));
}

/** As `audit`, and with no spec named it finds the change's specs and judges it against each. */
export async function auditChange(options: ChangeAuditOptions = {}): Promise<Answer<ChangeAudit>> {
  const { repo, cwd } = await enter(options);
  const named = options.spec === undefined ? null : findSpec(repo, cwd, options.spec);
  const change = await workingChange(repo, options);
  const { found, findings } = named
    ? { found: [{ spec: named, findings: [] }], findings: [] }
    : await (await import('../discovery/discover.ts')).discover(change);
  if (found.length > 1 && (options.plan ?? options.only)) {
    const paths = listSome(found.map(({ spec }) => spec.location.path));
    throw new SuretyError(
      'SPEC_AMBIGUOUS',
      `--plan and --only are for one spec, and the change has several: ${paths}.`,
      {
        next: 'Name one of them.',
      },
    );
  }

  const specs = found.map(({ spec }) => withDigests(repo.root, spec));
  const audits: Audit[] = [];
  for (const each of found) audits.push(await auditAgainst(each.spec, change, each.findings, { ...options, cwd }));
  const lacksSpec = options.requireSpec && audits.length === 0 && !touchesOnlySpecs(change.changes);
  const result: ChangeAudit = {
    base_sha: change.base,
    head_sha: change.head,
    checked_out_sha: change.checkedOut,
    conclusion: worstConclusion(audits),
    specs,
    audits,
    findings: [
      ...findings.map((finding): Finding => (lacksSpec ? { ...finding, severity: 'blocking' } : finding)),
      ...(audits.length === 0 ? await nothingChanged(change, options) : []),
    ],
  };
  return answer(result, lacksSpec ? specRequired(result) : firstRefusal(audits));
}

async function auditAgainst(
  spec: Spec,
  change: WorkingChange,
  findings: Finding[],
  options: ChangeAuditOptions & { cwd: string },
): Promise<Audit> {
  const { repo, base, head, changes } = change;
  refuseTakenId(repo.root, spec);
  const given = options.plan === undefined ? null : readPlanFile(resolve(options.cwd, options.plan), options.plan);
  const trust = { ...options, config: options.config && resolve(options.cwd, options.config) };
  const rules = await rulesFromBase(repo, spec, base, formerPaths(changes), trust);
  const intake = await takeIn(repo, spec, rules, options.only);
  const trial: Trial = {
    repo,
    inputs: intake.inputs,
    plan: given ?? (await currentPlan(repo, spec, base, head)),
    base,
    head,
    changes: withoutArchiving(changes, spec.location),
    mode: options.focused ? 'fast' : 'full',
    specIsPartOfChange: true,
    findings: [...findings, ...(await nothingChanged(change, options, spec.feature_id))],
    signal: options.signal,
    onProgress: options.onProgress,
  };
  saveManifests(repo.root, intake);
  // An agent that has only ticked off its tasks must not hear that it may stop.
  const expectsWork = options.focused || given;
  const result = await (expectsWork ? judge(trial) : judgeUnlessNoWork(trial, options.spec !== undefined));
  saveAudit(repo.root, result);
  return result;
}

function withDigests(root: string, { feature_id, files }: Spec): AuditedSpec {
  // A spec that the change deleted or emptied is judged as the base has it.
  const bytesOf = (file: string, text: string) => {
    const bytes = existsSync(file) ? readFileSync(file) : null;
    return bytes && new TextDecoder().decode(bytes) === text ? bytes : text;
  };
  const digestOf = (path: string, text: string) => createHash('sha256').update(bytesOf(join(root, path), text));
  return { feature_id, files: files.map(({ path, text }) => ({ path, sha256: digestOf(path, text).digest('hex') })) };
}

function firstRefusal(audits: Audit[]): ErrorBody | null {
  const blocked = audits.filter((each) => each.blocked);
  const refusal = blocked[0] ? auditRefusal(blocked[0]) : null;
  if (!refusal || audits.length === 1) return refusal;
  const messages = blocked.map((each) => `${each.feature_id}: ${auditRefusal(each)?.message}`);
  return { ...refusal, message: messages.join('\n') };
}

const specRequired = ({ findings }: ChangeAudit): ErrorBody =>
  errorBody('NO_SPEC', 'No spec was found for this change, and one is required.', {
    findings,
    next: findings.flatMap(({ next_step }) => next_step ?? []),
  });
