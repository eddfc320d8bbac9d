import { groupBy } from '../collections.ts';
import { fingerprint } from './ids.ts';
import type { Obligation } from './manifest.ts';

interface Rewording {
  before: Obligation;
  after: Obligation;
}

export interface Comparison {
  added: Obligation[];
  removed: Obligation[];
  reworded: Rewording[];
}

/** The share of their words that two texts need in common to be one requirement, and when they have one source id. */
const SIMILAR = 0.5;
const SIMILAR_WHEN_NAMED = 0.2;
/** A word in more obligations than this suggests no partner, which keeps the search linear. */
const COMMON = 25;

/** What a change did to a spec. An obligation that only moved to another section is in none of the lists. */
export function compareObligations(before: readonly Obligation[], after: readonly Obligation[]): Comparison {
  const gone = new Set(before);
  const fresh = new Set(after);
  const reworded: Rewording[] = [];
  let isRenumbered = false;
  const pair = (pairing: Rewording): void => {
    if (!gone.has(pairing.before) || !fresh.has(pairing.after)) return;
    gone.delete(pairing.before);
    fresh.delete(pairing.after);
    isRenumbered ||= pairing.before.source_id !== pairing.after.source_id;
    if (contentOf(pairing.before) !== contentOf(pairing.after)) reworded.push(pairing);
  };

  for (const keyOf of [({ obligation_id }: Obligation) => obligation_id, contentOf, titleOf]) {
    const partners = groupBy([...fresh].reverse(), keyOf);
    for (const old of gone) {
      const partner = partners.get(keyOf(old))?.pop();
      if (partner) pair({ before: old, after: partner });
    }
  }
  if (gone.size > 0 && fresh.size > 0)
    for (const pairing of likelyPairs([...gone], [...fresh], isRenumbered)) pair(pairing);
  return { added: [...fresh], removed: [...gone], reworded };
}

const textOf = ({ title, notes = '', scenarios = [] }: Obligation): string[] => [
  title,
  ...notes.split('\n'),
  ...scenarios.map((scenario) => `${scenario.title}\n${scenario.text}`),
];
const contentOf = (obligation: Obligation): string =>
  [obligation.kind, ...textOf(obligation).map(fingerprint).sort()].join('\n');
const titleOf = ({ title, kind }: Obligation): string => `${kind}\n${fingerprint(title)}`;

/** Best first, so that a cut obligation cannot take the partner of the one that was renumbered into its place. */
function likelyPairs(gone: Obligation[], fresh: Obligation[], isRenumbered: boolean): Rewording[] {
  const words = new Map([...gone, ...fresh].map((obligation) => [obligation, wordsOf(obligation)]));
  const wordsIn = (obligation: Obligation) => words.get(obligation) ?? new Set<string>();
  const keysOf = (obligation: Obligation) => [...wordsIn(obligation), `id ${obligation.source_id}`];
  const index = groupBy(
    fresh.flatMap((obligation) => keysOf(obligation).map((key) => ({ key, obligation }))),
    ({ key }) => key,
  );

  const scored = gone.flatMap((before) => {
    const postings = keysOf(before).map((key) => index.get(key) ?? []);
    const partners = new Set(
      postings.filter(({ length }) => length <= COMMON).flatMap((hits) => hits.map((hit) => hit.obligation)),
    );
    return [...partners].flatMap((after) => {
      const isNamed = !isRenumbered && before.source_id !== null && before.source_id === after.source_id;
      const score = similarity(wordsIn(before), wordsIn(after));
      const isAlike = before.kind === after.kind && score >= (isNamed ? SIMILAR_WHEN_NAMED : SIMILAR);
      return isAlike ? [{ before, after, score: score + (isNamed ? 0.1 : 0) }] : [];
    });
  });
  return scored.sort((a, b) => b.score - a.score).map(({ before, after }) => ({ before, after }));
}

/** Words that any requirement has, and that make unrelated ones look alike. */
const FILLER = new Set(
  'a an and are as be by can for from if in is it its must of on or shall should system that the then to user users when with'.split(
    ' ',
  ),
);

/** Stems of words; and pairs of characters, in scripts that have no spaces. */
function wordsOf(obligation: Obligation): Set<string> {
  const text = textOf(obligation).join(' ').normalize('NFKC').toLowerCase();
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
  const words = (text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((word) => !FILLER.has(word));
  return new Set(
    words.flatMap((word) =>
      unspaced.test(word)
        ? [...word].map((_, at) => word.slice(at, at + 2))
        : word.replace(/(?<=\p{L}{3})(ing|ed|es|e|s)$/u, ''),
    ),
  );
}

function similarity(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
