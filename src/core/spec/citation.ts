/** What to put in a test's name, so that it counts for this obligation in any file. */
export function citationOf(featureId: string, obligation: { obligation_id: string; source_id: string | null }): string {
  return obligation.source_id ? `${featureId} ${obligation.source_id}` : obligation.obligation_id;
}
