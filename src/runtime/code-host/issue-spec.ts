import { SuretyError } from '../../core/errors.ts';
import { featureIdOf } from '../../core/spec/locate.ts';
import type { Repository } from '../../git/repository.ts';
import { connect } from '../../github/client.ts';
import { notAnIssue, readIssue } from '../../github/issues.ts';
import type { Patience } from '../../github/patience.ts';
import type { Spec } from '../specs.ts';
import { type IssueName, pathOfIssue } from './issue-name.ts';

/** An issue as it reads today. Nothing is written until a run starts. */
export async function fetchIssueSpec(repo: Repository, issue: IssueName, patience: Patience): Promise<Spec> {
  if (issue.isPull) throw notAnIssue(`#${issue.number}`);
  const github = await connect(repo, patience);
  const { address, here } = github;
  if (issue.host && !address.aliases.includes(issue.host)) {
    throw new SuretyError(
      'ISSUE_ELSEWHERE',
      `The issue is on ${issue.host}, and this repository is on ${address.host}.`,
      {
        next: 'Save its text as a Markdown file, and run that.',
      },
    );
  }
  const { number, place = here } = issue;
  const isOwn = pathOfIssue({ number, place }) === pathOfIssue({ number, place: here });
  const path = pathOfIssue(isOwn ? { number } : issue);
  const text = await readIssue(github, isOwn ? here : place, number);
  return { feature_id: featureIdOf(path, ''), location: { path, files: [path] }, files: [{ path, text }] };
}
