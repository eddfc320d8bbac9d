import { SuretyError } from '../core/errors.ts';
import type { GitHub } from './client.ts';
import { refusedWith } from './refusal.ts';

/** An issue's title and body, as one Markdown document. */
export async function readIssue(github: GitHub, place: GitHub['here'], issue_number: number): Promise<string> {
  const name = `${place.owner}/${place.repo}#${issue_number}`;
  const { data } = await github.octokit
    .request('GET /repos/{owner}/{repo}/issues/{issue_number}', { ...place, issue_number })
    .catch((error) => {
      if (!refusedWith(error, 404, 410)) throw error;
      throw new SuretyError('ISSUE_NOT_FOUND', `There is no issue ${name}, or the token cannot see it.`, {
        next: "Check the number, and the token's access to that repository.",
      });
    });
  if (data.pull_request) throw notAnIssue(name);
  return `# ${data.title}\n\n${(data.body ?? '').replaceAll('\r\n', '\n').trimEnd()}\n`;
}

export const notAnIssue = (name: string): SuretyError =>
  new SuretyError('NOT_AN_ISSUE', `${name} is a pull request, not an issue.`, {
    next: 'To go on with a pull request that Surety opened, run its spec or issue again.',
  });
