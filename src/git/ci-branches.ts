/** By service: the variables that hold the change's branch, the preferred first, and the one for its target. */
const SERVICES = [
  { source: ['GITHUB_HEAD_REF', 'GITHUB_REF_NAME'], target: 'GITHUB_BASE_REF' },
  {
    source: ['CI_MERGE_REQUEST_SOURCE_BRANCH_NAME', 'CI_COMMIT_REF_NAME'],
    target: 'CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
  },
  { source: ['BITBUCKET_BRANCH'], target: 'BITBUCKET_PR_DESTINATION_BRANCH' },
  { source: ['BUILDKITE_BRANCH'], target: 'BUILDKITE_PULL_REQUEST_BASE_BRANCH' },
  { source: ['SYSTEM_PULLREQUEST_SOURCEBRANCH'], target: 'SYSTEM_PULLREQUEST_TARGETBRANCH' },
  { source: ['CHANGE_BRANCH'], target: 'CHANGE_TARGET' },
];

/** CI checks out a commit and no branch, and names the branches in its variables. */
export function ciBranches(env: NodeJS.ProcessEnv): { source?: string; target?: string } {
  const first = (names: string[]) =>
    names
      .map((name) => env[name])
      .find(Boolean)
      ?.replace(/^refs\/heads\//, '');
  return {
    source: first(SERVICES.flatMap(({ source }) => source)),
    target: first(SERVICES.map(({ target }) => target)),
  };
}
