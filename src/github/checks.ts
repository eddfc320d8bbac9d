import type { CiCheck, CiReport, RequiredCheck } from '../core/cycle/ci-verdict.ts';
import { allPages, type GitHub } from './client.ts';
import { ifAvailable } from './refusal.ts';

const STATES: Record<string, CiCheck['state']> = {
  pending: 'pending',
  success: 'passed',
  failure: 'failed',
  error: 'failed',
  timed_out: 'failed',
  startup_failure: 'failed',
  skipped: 'skipped',
  neutral: 'skipped',
};

/** What branch protection and rulesets require of a pull request into `branch`. */
export async function requiredChecks({ octokit, here }: GitHub, branch: string): Promise<RequiredCheck[]> {
  const target = { ...here, branch };
  // The branch shows its protection to any reader, while the protection's own route is for administrators.
  const shown = (await ifAvailable(octokit.request('GET /repos/{owner}/{repo}/branches/{branch}', target)))?.data;
  const protection =
    shown?.protection?.required_status_checks ??
    (await ifAvailable(octokit.request('GET /repos/{owner}/{repo}/branches/{branch}/protection', target)))?.data
      .required_status_checks;
  const rules = await ifAvailable(
    allPages((page) => octokit.request('GET /repos/{owner}/{repo}/rules/branches/{branch}', { ...target, ...page })),
  );

  const fromRules = (rules ?? [])
    .flat()
    .flatMap((rule) => (rule.type === 'required_status_checks' && rule.parameters?.required_status_checks) || []);
  const required = (name: string, app?: number | null) => ({ name, app: app && app > 0 ? app : null });
  return [
    ...(protection?.contexts ?? []).map((name) => required(name)),
    ...(protection?.checks ?? []).map(({ context, app_id }) => required(context, app_id)),
    ...fromRules.map(({ context, integration_id }) => required(context, integration_id)),
  ];
}

/** The latest run of each check, and the latest status of each context, on one commit. */
export async function reportOn({ octokit, here }: GitHub, ref: string): Promise<CiReport> {
  // Asked first: the jobs of a workflow that had ended by then are all in the next answer.
  const workflowPages = await ifAvailable(
    allPages((page) => octokit.request('GET /repos/{owner}/{repo}/actions/runs', { ...here, head_sha: ref, ...page })),
  );
  const runPages = await allPages((page) =>
    octokit.request('GET /repos/{owner}/{repo}/commits/{ref}/check-runs', { ...here, ref, ...page }),
  );
  const statusPages = await allPages((page) =>
    octokit.request('GET /repos/{owner}/{repo}/commits/{ref}/status', { ...here, ref, ...page }),
  );

  const workflows = (workflowPages ?? []).flatMap((page) => page.workflow_runs);
  // Two workflows may each have a job called "test", and neither is a later run of the other.
  const workflowOf = new Map(workflows.map((run) => [run.check_suite_id, `${run.workflow_id} ${run.event}`]));
  const runs = latest(
    runPages.flatMap((page) => page.check_runs).filter(({ head_sha = ref }) => head_sha === ref),
    ({ name, app, check_suite }) => `${app?.id} ${workflowOf.get(check_suite?.id)} ${name}`,
  );
  const statuses = latest(
    statusPages.flatMap((page) => page.statuses),
    ({ context }) => context.toLowerCase(),
  );
  const checks = [
    ...runs.map(({ id, name, app, status, conclusion, html_url, output }): CiCheck => {
      const word = status === 'completed' ? `${conclusion}` : 'pending';
      const summary = [output?.title, output?.summary, output?.text].filter(Boolean).join('\n');
      return {
        name,
        app: app?.id ?? null,
        state: STATES[word] ?? 'cut_short',
        word,
        url: html_url,
        summary,
        job: Number(id),
      };
    }),
    ...statuses.map(({ context: name, state: word, target_url: url, description }): CiCheck => {
      return { name, app: null, state: STATES[word] ?? 'cut_short', word, url, summary: description ?? '', job: null };
    }),
  ];
  return { checks, more_to_come: workflows.some(({ status }) => status !== 'completed') };
}

function latest<Run extends { id: number | bigint }>(runs: Run[], keyOf: (run: Run) => string): Run[] {
  const oldestFirst = runs.toReversed().toSorted((one, other) => Number(one.id) - Number(other.id));
  return [...new Map(oldestFirst.map((run) => [keyOf(run), run])).values()];
}
