import { readHistory } from '../../src/store/history.ts';
import type { Scenario } from '../../test/support/scenario.ts';

export interface Fault {
  kind: 'lost commit' | 'repeated stage' | 'false ready' | 'wrong end';
  detail: string;
}

/** Looks at a repository between commands, and notes every broken promise. It reads git and the raw tables. */
export function watch(project: Scenario, faults: Fault[]) {
  const tips = new Map<string, string>();
  const finished = new Set<string>();
  let callsSeen = 0;
  const holds = (...args: string[]) => {
    try {
      project.git(...args);
      return true;
    } catch {
      return false;
    }
  };

  function checkCommits() {
    const listing = project.git('for-each-ref', '--format=%(refname:short) %(objectname)', 'refs/heads');
    const now = new Map(listing.split('\n').map((line) => line.split(' ') as [string, string]));
    for (const [branch, was] of tips) {
      if (now.get(branch) !== was && !holds('merge-base', '--is-ancestor', was, branch))
        faults.push({ kind: 'lost commit', detail: `${branch} no longer has ${was}` });
    }
    for (const [branch, tip] of now) tips.set(branch, tip);
  }

  function checkStages(events: any[]) {
    const calls = project.calls();
    for (const { attempt_id, feature_id, stage } of calls.slice(callsSeen)) {
      if (finished.has(attempt_id)) faults.push({ kind: 'repeated stage', detail: `${feature_id} ${stage} ran again` });
    }
    callsSeen = calls.length;

    // No agent here needs a second go at any stage.
    const completed = new Map<string, string>();
    let step: any;
    for (const event of events) {
      if (event.type === 'step_started') step = event.step;
      if (event.type !== 'agent_ended' || event.ending.kind !== 'reported') continue;
      const key = `${event.feature} ${step.stage}`;
      if (completed.has(key) && !finished.has(step.attempt_id))
        faults.push({ kind: 'repeated stage', detail: `${key} finished twice` });
      completed.set(key, step.attempt_id);
      finished.add(step.attempt_id);
    }
  }

  const vouched = new Set<string>();
  function checkReady({ feature_id: id, head_sha }: any) {
    if (vouched.has(head_sha)) return;
    vouched.add(head_sha);
    const isSound =
      holds('grep', '-q', 'return 1;', head_sha, '--', `src/${id}.js`) &&
      holds('grep', '-q', `${id} FR-001`, head_sha, '--', `test/${id}.test.js`) &&
      !holds('grep', '-q', '^<<<<<<< ', head_sha);
    if (!isSound) faults.push({ kind: 'false ready', detail: `${id} at ${head_sha}` });
  }

  return async function look() {
    const tables = await readHistory(project.root, (database) => {
      const column = (query: string) => (database.prepare(query).all() as any[]).map(({ json }) => JSON.parse(json));
      return {
        events: column(
          `SELECT json_set(payload, '$.feature', feature_id) AS json FROM events ORDER BY feature_id, seq`,
        ),
        summaries: column('SELECT summary AS json FROM features'),
      };
    });
    const { events = [], summaries = [] } = tables ?? {};
    checkCommits();
    checkStages(events);
    for (const summary of summaries) if (['ready', 'merged'].includes(summary.outcome)) checkReady(summary);
    return summaries;
  };
}
