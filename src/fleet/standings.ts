import type { Summary } from '../core/cycle/summary.ts';
import { type IndexCard, listRefs, type Refs, readCards } from './origin/records.ts';
import { fetchFeatures } from './origin/remote.ts';
import { type Link, runningWorkflow } from './temporal.ts';

export type Standing = Refs & IndexCard & { driven: boolean };

/** Where the features that `matter` stand: as origin has them, or as their workflows do while those run. */
export async function readStandings(
  link: Link,
  featureId = '',
  matters: (card: Refs & IndexCard) => boolean = () => true,
): Promise<Standing[]> {
  const { repo } = link;
  async function cards() {
    await fetchFeatures(repo, [featureId]);
    return (await readCards(repo, await listRefs(repo, featureId))).filter(matters);
  }

  let found = await cards();
  const live = new Map<string, Summary | null>();
  const active = found.filter((card) => card.active);
  await Promise.all(active.map(async ({ feature_id }) => live.set(feature_id, await liveSummary(link, feature_id))));
  // A workflow that ended just now has written its last record since the fetch.
  if ([...live.values()].includes(null)) found = await cards();

  return found.map((card) => {
    if (!card.active) return { ...card, driven: false };
    const summary = live.get(card.feature_id);
    if (summary === null) return { ...card, driven: false, summary: { ...card.summary, outcome: 'interrupted' } };
    return { ...card, driven: true, summary: summary ?? card.summary };
  });
}

async function liveSummary(link: Link, featureId: string): Promise<Summary | null> {
  const workflow = await runningWorkflow(link, featureId);
  return workflow && (workflow.awaitsWorker ? { ...workflow.summary, outcome: 'queued' } : workflow.summary);
}
