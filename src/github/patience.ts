/** Apart from the client, so that the package's declarations do not need Octokit's. */
export interface Patience {
  /** The longest that one request waits out rate limits. */
  pauseMs: number;
  signal?: AbortSignal;
  onWait?: (message: string) => void;
}
