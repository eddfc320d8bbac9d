import { setTimeout as sleep } from 'node:timers/promises';
import { allPages, backOff, type GitHub, MOST_TRIES } from './client.ts';
import { ifAvailable, Refusal, refusedWith } from './refusal.ts';

export interface Pull {
  number: number;
  html_url: string;
  base: { ref: string };
}

export interface Comment {
  id: number;
  /** In lower case, as GitHub compares accounts. */
  author: string;
  body: string;
}

/** The open pull request from this branch of the repository itself, and never from a fork's branch of that name. */
export async function findPull({ octokit, here }: GitHub, branch: string): Promise<Pull | undefined> {
  const query = { ...here, state: 'open', head: `${here.owner}:${branch}` } as const;
  const pages = await allPages((page) => octokit.request('GET /repos/{owner}/{repo}/pulls', { ...query, ...page }));
  // GitHub ignores the filter when it does not know the owner.
  return pages.flat().find(({ head, base }) => head.ref === branch && (!base.repo || head.repo?.id === base.repo.id));
}

export async function readPull({ octokit, here }: GitHub, pull_number: number) {
  return (await octokit.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', { ...here, pull_number })).data;
}

/** With no base, it goes to the default branch. */
export async function openPull(
  github: GitHub,
  pull: { head: string; base: string | null; title: string; body: string },
): Promise<Pull> {
  const { octokit, here } = github;
  const base = pull.base ?? (await octokit.request('GET /repos/{owner}/{repo}', here)).data.default_branch;
  return createOnce(
    github,
    async () => (await octokit.request('POST /repos/{owner}/{repo}/pulls', { ...here, ...pull, base })).data,
    () => findPull(github, pull.head),
  );
}

/** In the order in which they were last written. */
export async function listComments({ octokit, here }: GitHub, issue_number: number): Promise<Comment[]> {
  const pages = await allPages((page) =>
    octokit.request('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', { ...here, issue_number, ...page }),
  );
  return pages
    .flat()
    .toSorted((one, other) => Date.parse(one.updated_at) - Date.parse(other.updated_at))
    .map(({ id, user, body }) => ({ id: Number(id), author: user?.login.toLowerCase() ?? '', body: body ?? '' }));
}

/** Makes the comment that `pick` chooses say `body`, or posts it when there is none that the token may edit. */
export async function keepComment(
  github: GitHub,
  issue_number: number,
  body: string,
  pick: (comments: Comment[]) => Comment | undefined,
): Promise<void> {
  const { octokit, here } = github;
  const kept = pick(await listComments(github, issue_number));
  if (kept?.body === body) return;
  const edit = (comment_id: number) =>
    octokit.request('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', { ...here, comment_id, body });
  if (kept && (await ifAvailable(edit(kept.id)))) return;
  await createOnce<unknown>(
    github,
    () => octokit.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', { ...here, issue_number, body }),
    async () => pick((await listComments(github, issue_number)).filter(({ id }) => id !== kept?.id)),
  );
}

/** The token's account, in lower case. */
export async function ownLogin({ octokit }: GitHub): Promise<string> {
  const user = await ifAvailable(octokit.request('GET /user'));
  if (user) return user.data.login.toLowerCase();
  // An app's token, such as a workflow's, is no user's. Only GraphQL names it.
  const app = await ifAvailable(octokit.graphql<{ viewer: { login: string } }>('{ viewer { login } }'));
  return (app?.viewer.login ?? 'github-actions').toLowerCase().replace(/(\[bot\])?$/, '[bot]');
}

/** A POST that failed may have taken effect, or lost a race, so it is repeated only after looking for its result. */
async function createOnce<Made>(
  { signal }: GitHub,
  create: () => Promise<Made>,
  find: () => Promise<Made | undefined>,
): Promise<Made> {
  for (let tries = 1; ; tries++) {
    try {
      return await create();
    } catch (error) {
      const unanswered = error instanceof Refusal && error.status >= 500;
      if (!unanswered && !refusedWith(error, 422)) throw error;
      await sleep(backOff(tries), undefined, { signal });
      const made = await find();
      if (made) return made;
      if (!unanswered || tries === MOST_TRIES) throw error;
    }
  }
}
