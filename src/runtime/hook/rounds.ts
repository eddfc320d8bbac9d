/** How one session of the agent is getting on. */
export interface Rounds {
  /** Of the tree at its last stop. */
  fingerprint: string;
  /** The fewest things that were open at any stop. */
  fewest: number;
  /** Stops with open work since `fewest` last fell. Past the limit, the hook has given up. */
  stalled: number;
}

/** As in a run, only rounds without progress count. `fewest` cannot fall for ever, so every turn ends. */
export function nextRound(
  earlier: Rounds | undefined,
  { open, limit }: { open: number; limit: number },
  { fingerprint, isNewTurn }: { fingerprint: string; isNewTurn: boolean },
): Rounds {
  const fresh = { fingerprint, fewest: open, stalled: open > 0 ? 1 : 0 };
  if (!earlier || earlier.fewest === 0 || open < earlier.fewest) return fresh;
  // Once it has given up, a question from the person is left in peace, and new work is judged afresh.
  const isTakenUpAgain = earlier.stalled > limit && isNewTurn && earlier.fingerprint !== fingerprint;
  return isTakenUpAgain ? fresh : { ...earlier, fingerprint, stalled: earlier.stalled + 1 };
}
