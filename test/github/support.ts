import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parseReceipts } from '../../src/core/execution/receipt.ts';
import { createScenario, type ScenarioOptions } from '../support/scenario.ts';
import { startHub, TOKEN } from './server.ts';

export const BRANCH = 'surety/pricing';

export const MERGE_READY = { execution: { objective: 'merge_ready' } };

export const checkRun = (name: string, conclusion: string | null, more = {}) => ({
  id: 1,
  name,
  status: conclusion ? 'completed' : 'in_progress',
  conclusion,
  app: { id: 15 },
  output: {},
  ...more,
});

/** A scenario whose origin is `acme/shop` on a local stand-in for GitHub. */
export async function hosted(options: ScenarioOptions = {}) {
  const project = createScenario({ ...options, config: { code_host: 'github', ...options.config } });
  const { top, root, env } = project;
  const bare = join(top, 'shop.git');
  const gitIn = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  project.git('clone', '--quiet', '--bare', root, bare);
  const hub = await startHub(bare, env);
  onTestFinished(hub.close);
  const url = `${hub.url}/acme/shop.git`;
  project.git('config', '--global', `url.${bare}.insteadOf`, url);
  project.git('remote', 'add', 'origin', url);
  Object.assign(env, { GITHUB_API_URL: hub.url, GITHUB_TOKEN: TOKEN });

  /** Someone else works on a branch in their own clone, and pushes it. */
  function pushAsColleague(
    branch: string,
    work: Record<string, string> | ((git: (...args: string[]) => string) => unknown),
  ) {
    const clone = join(top, 'colleague');
    rmSync(clone, { recursive: true, force: true });
    gitIn(top, 'clone', '--quiet', bare, clone);
    const git = (...args: string[]) => gitIn(clone, ...args);
    git('switch', '--quiet', ...(hub.tip(branch) ? [] : ['--create']), branch);
    if (typeof work === 'function') work(git);
    else {
      for (const [path, text] of Object.entries(work)) {
        mkdirSync(dirname(join(clone, path)), { recursive: true });
        writeFileSync(join(clone, path), text);
      }
      git('add', '--all');
      git('commit', '--quiet', '--message', 'Lend a hand');
    }
    git('push', '--quiet', '--force', 'origin', branch);
    return hub.tip(branch);
  }

  /** Puts a fresh clone where the project was, on a machine that has never run Surety. */
  function cloneAfresh() {
    for (const folder of [root, join(project.home, '.local')]) rmSync(folder, { recursive: true, force: true });
    gitIn(top, 'clone', '--quiet', url, root);
  }

  return {
    ...project,
    hub,
    bare,
    pushAsColleague,
    cloneAfresh,
    onOrigin: (...args: string[]) => gitIn(bare, ...args),
    receipts: () => hub.comments.flatMap(({ body }) => parseReceipts(body)),
  };
}

/** A reviewer who objects once, and a resolver who then makes a change. */
export const objectsOnce = ({ stage, fs }: any) => {
  if (stage === 'resolve') fs.appendFileSync('src/pricing.js', '// fixed\n');
  if (stage !== 'review') return undefined;
  return {
    status: 'CHANGES_REQUESTED',
    findings: [{ title: 'Rounding is wrong', severity: 'high', blocks_approval: true }],
  };
};
