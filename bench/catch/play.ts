import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Audit } from '../../src/core/coverage/audit.ts';
import { createProject, type Files, type Project } from '../../test/support/project.ts';
import { SPEC, startingFiles } from './cases/case.ts';
import type { Row } from './table.ts';

const MOST_RUNS = 5;

function configOf({ kit, branch }: Pick<Row, 'kit' | 'branch'>, evidence: string): string {
  const { run, focus, report } = { ...kit.check, ...branch.check };
  const inFolder = (command?: string) => command && (branch.folder ? `cd ${branch.folder} && ${command}` : command);
  return stringify({
    ...branch.config,
    checks: { test: { run: inFolder(run), focus: inFolder(focus), report: join(branch.folder ?? '', report) } },
    planning: {
      spec_traceability: { mode: 'enforce', auto_promote: true, block_on_verification_missing: true, evidence },
    },
  });
}

/** A repository with the row's branch checked out. */
export function setUp(row: Pick<Row, 'kit' | 'branch'>): Project {
  const { kit, branch } = row;
  const placed = (files: Files) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [
        path.startsWith('specs/') ? path : join(branch.folder ?? '', path),
        text,
      ]),
    );
  const project = createProject(
    { ...placed(startingFiles(kit)), 'surety.yaml': configOf(row, 'proof') },
    { programs: kit.programs },
  );
  Object.assign(project.env, kit.env, { XDG_CACHE_HOME: join(project.top, 'cache') });
  mkdirSync(project.env.XDG_CACHE_HOME);
  for (const files of branch.base ?? []) project.commit(placed(files));
  project.git('checkout', '--quiet', '-b', 'feature');
  (branch.uncommitted ? project.write : project.commit)(placed(branch.change));
  return project;
}

/** Writes the plan that a planner would have made for the change. */
async function writePlan(project: Project, { branch }: Row): Promise<string> {
  const { obligations } = (await project.json('manifest', SPEC)).data;
  const changed = project
    .git('diff', '--name-status', '--no-renames', 'main')
    .split('\n')
    .map((line) => line.split('\t'));
  const planned = changed.filter(([, path]) => path && !branch.plan?.unplanned?.includes(path));
  const withStatus = (letter: string) => planned.filter(([status]) => status === letter).map(([, path]) => path);
  const paths = [...withStatus('A'), ...withStatus('M')].filter((path) => !path.startsWith('specs/'));
  const plan = {
    feature_id: 'pricing',
    plan_version: 1,
    summary: 'Pricing',
    files: { create: withStatus('A'), modify: withStatus('M'), delete: withStatus('D') },
    plan_trace: obligations.map(({ obligation_id, source_id }: any) => ({
      obligation_id,
      disposition: 'in_scope',
      planned_paths: paths.filter((path) => !/test/i.test(path)),
      planned_test_paths: paths.filter((path) => /test/i.test(path)),
      planned_verification: ['test'],
      notes: 'As the spec says.',
      ...branch.plan?.trace?.[source_id],
    })),
  };
  const file = join(project.top, 'plan.json');
  writeFileSync(file, JSON.stringify(plan));
  return file;
}

export async function auditOf(project: Project, row: Row, evidence: 'proof' | 'paths') {
  const args = [...(row.branch.args ?? []), ...(row.branch.plan ? ['--plan', await writePlan(project, row)] : [])];
  if (evidence === 'paths') {
    writeFileSync(join(project.top, 'paths.yaml'), configOf(row, 'paths'));
    args.push('--config', join(project.top, 'paths.yaml'));
  }
  const { status, data, error } = await project.json('audit', SPEC, ...args);
  if (!data) throw new Error(`${row.name}: ${error.message}`);
  return { blocked: status === 1, audit: data as Audit };
}

/** What is wrong with an audit under `evidence: proof`. */
export function missesOf({ mustBlock, branch }: Row, blocked: boolean, audit: Audit): string[] {
  const misses: string[] = [];
  if (blocked !== mustBlock) misses.push(mustBlock ? 'it was let through' : 'it was blocked');
  else if (!mustBlock && !branch.reserved && audit.conclusion !== 'verified') misses.push(`it is ${audit.conclusion}`);
  for (const [id, expected] of Object.entries(branch.proofs ?? {})) {
    const proof = audit.entries.find(({ source_id }) => source_id === id)?.proof;
    if (proof !== expected) misses.push(`${id} is ${proof}, not ${expected}`);
  }
  if (branch.finding && !audit.findings.some(({ code }) => code === branch.finding))
    misses.push(`no ${branch.finding}`);
  if (branch.holds && !branch.holds(audit)) misses.push(`this does not hold: ${branch.holds}`);
  if (audit.runs.length > MOST_RUNS) misses.push(`it took ${audit.runs.length} runs`);
  if (misses.length === 0) return [];
  return [
    ...misses,
    ...audit.entries.map(
      ({ source_id, proof, reason, tests }) =>
        `${source_id} ${proof} ${reason ?? ''} ${JSON.stringify(tests.map(({ runs }) => runs))}`,
    ),
    ...audit.findings.filter(({ severity }) => severity !== 'note').map(({ code, message }) => `${code}: ${message}`),
    ...audit.checks.filter(({ cause }) => cause).map(({ cause, output }) => `${cause} ${output.slice(-600)}`),
  ];
}
