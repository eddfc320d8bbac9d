/** An issue as a person names it. Without a place, it is in the repository of the remote origin. */
export interface IssueName {
  number: number;
  place?: { owner: string; repo: string };
  host?: string;
  isPull?: boolean;
}

const ISSUE_URL =
  /^https?:\/\/(?:www\.)?([^/@]+)\/([\w-][\w.-]*)\/(?!\.+\/)([\w.-]+)\/(issues|pull)\/(\d+)(?:[/?#].*)?$/i;
const ISSUE_PATH = /^\.surety\/issues\/(?:([^/]+)\/([^/]+)\/\2-)?issue-(\d+)\.md$/;

export function parseIssueName(target: string): IssueName | null {
  if (/^#\d+$/.test(target)) return { number: Number(target.slice(1)) };
  const [, host, owner, repo, kind, number] = ISSUE_URL.exec(target) ?? [];
  if (!host || !owner || !repo) return null;
  return { number: Number(number), place: { owner, repo }, host: host.toLowerCase(), isPull: kind === 'pull' };
}

/** Where an issue's text is kept, with its sign-offs beside it. Git ignores the folder, and the stem is the feature's id. */
export function pathOfIssue({ number, place }: IssueName): string {
  const elsewhere = place ? `${place.owner}/${place.repo}/${place.repo}-`.toLowerCase() : '';
  return `.surety/issues/${elsewhere}issue-${number}.md`;
}

export function issueAt(specPath: string): IssueName | null {
  const [, owner, repo, number] = ISSUE_PATH.exec(specPath) ?? [];
  return number ? { number: Number(number), ...(owner && repo && { place: { owner, repo } }) } : null;
}
