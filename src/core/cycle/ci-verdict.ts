/** A check run or a commit status on the code host. */
export interface CiCheck {
  name: string;
  /** The app that ran it. A commit status does not say. */
  app: number | null;
  state: 'pending' | 'passed' | 'failed' | 'skipped' | 'cut_short';
  /** The host's own word for that state. */
  word: string;
  url: string | null;
  summary: string;
  /** The id under which its log may be found. */
  job: number | null;
}

export interface CiReport {
  checks: CiCheck[];
  /** A workflow is under way, and may still create checks. */
  more_to_come: boolean;
}

export interface RequiredCheck {
  name: string;
  /** Null when any app may report it. */
  app: number | null;
}

export type CiVerdict =
  | { kind: 'passed' }
  /** Nothing is required, and nothing has been reported. */
  | { kind: 'silent' }
  | { kind: 'pending'; awaited: string[] }
  | { kind: 'failed' | 'inconclusive'; checks: CiCheck[] };

const meets = (check: CiCheck, { name, app }: RequiredCheck): boolean =>
  check.name === name && (app === null || check.app === null || check.app === app);

/** The required checks count, or all of them when none is required. Only success passes a required one. */
export function ciVerdict({ checks, more_to_come }: CiReport, required: RequiredCheck[]): CiVerdict {
  const open = required.length === 0;
  const counted = open ? checks : checks.filter((check) => required.some((wanted) => meets(check, wanted)));
  const inState = (...states: CiCheck['state'][]) => counted.filter(({ state }) => states.includes(state));
  if (inState('failed').length > 0) return { kind: 'failed', checks: inState('failed') };

  const missing = required.filter((wanted) => !counted.some((check) => meets(check, wanted)));
  const awaited = [...new Set([...inState('pending'), ...missing].map(({ name }) => name))];
  if (awaited.length > 0) return { kind: 'pending', awaited };

  // Most workflows have a job that skips pull requests.
  const doubtful = open && inState('passed').length > 0 ? inState('cut_short') : inState('cut_short', 'skipped');
  // A run is often cancelled in favour of one that has only just started.
  if (more_to_come && (open || doubtful.length > 0))
    return { kind: 'pending', awaited: ['a workflow that is under way'] };
  if (counted.length === 0) return { kind: 'silent' };
  return doubtful.length > 0 ? { kind: 'inconclusive', checks: doubtful } : { kind: 'passed' };
}
