import { withoutGitLocation } from '../git/git.ts';

/** The runtime makes every push and comment, so an agent has no use for these. */
const CODE_HOST_SECRET =
  /^(GH|GITHUB|GITLAB|GL|GLAB|GITEA|FORGEJO|BITBUCKET|ACTIONS|CI_JOB)_(.+_)?(TOKEN|PAT|PASSWORD|SECRET|KEY)$/i;

export function agentEnvironment(added: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(withoutGitLocation(process.env)).filter(([name]) => !CODE_HOST_SECRET.test(name));
  return { ...Object.fromEntries(inherited), ...added };
}
