import { citableHeading, type Obligation } from '../../spec/manifest.ts';
import { keyOf, type Match, phraseFinder, type Token, tokensOf } from './tokens.ts';
import { isGivenAsId, runsOn } from './whole-id.ts';

export interface Citation {
  obligationId: string;
  by: 'obligation_id' | 'source_id' | 'heading' | 'scenario';
  /** Any feature could mean it, so it counts only in this change's own test files. */
  bare: boolean;
  /** No other feature's test could have this name by chance. */
  certain: boolean;
  /** Another feature, whose id stands beside this one or names a suite. */
  other?: { feature: string; beside: boolean };
  /** An index into the obligation's scenarios. */
  scenario?: number;
}

type Phrase = Pick<Citation, 'obligationId' | 'by' | 'scenario'>;

const isFiller = (token: Token | undefined) => /^(tests?|specs?|feature|req|requirement|r|ac)$/.test(token?.text ?? '');

/** Returns a reader of what a test cites, given the names of its suites and then its own. */
export function citationReader(featureId: string, obligations: Obligation[], otherFeatures: string[]) {
  const scenarioCounts = new Map(obligations.map((each) => [each.obligation_id, each.scenarios?.length ?? 0]));
  const findPhrases = phraseFinder<Phrase>(obligations.flatMap(namesOf));
  const findScenarios = phraseFinder<Phrase>(
    obligations.flatMap(({ obligation_id: obligationId, scenarios = [] }) =>
      scenarios.map(({ title }, scenario) => [title, { obligationId, by: 'scenario', scenario }] as const),
    ),
  );
  // Spec Kit numbers its features, and people leave the number out.
  const slug = featureId.replace(/^\d+-/, '');
  const findFeatures = phraseFinder<string>([
    ...otherFeatures.map((feature) => [feature, feature] as const),
    ...(otherFeatures.some((other) => keyOf(other.replace(/^\d+-/, '')) === keyOf(slug)) ? [] : [slug])
      .concat(featureId)
      .map((name) => [name, featureId] as const),
  ]);

  function citationsIn(tokens: Token[], features: Match<string>[], suiteFeature: string | undefined): Citation[] {
    const citations: Citation[] = [];
    let previous: { end: number; feature: string | undefined } | undefined;
    for (const { values, start, end } of findPhrases(tokens)) {
      const followsId = previous?.end === start || (previous?.end === start - 1 && tokens[start - 1]?.text === 'and');
      const leading = features.find(
        (each) => each.end === start || (each.end === start - 1 && isFiller(tokens[each.end])),
      );
      // In "pricing FR-001, FR-002" the feature's id stands beside both.
      const before = leading?.values[0] ?? (followsId ? previous?.feature : undefined);
      const after = features.find((each) => each.start === end && /[([@]/.test(tokens[end]?.gap ?? ''))?.values[0];
      const beside = before ?? after;
      const feature = beside ?? suiteFeature;
      const isOurs =
        feature === featureId ||
        (!beside && features.some((each) => each.start === end && each.values[0] === featureId));

      for (const phrase of values) {
        const scenario = scenarioNumber(tokens, end, scenarioCounts.get(phrase.obligationId) ?? 0);
        if (phrase.by !== 'heading' && scenario === undefined && runsOn(tokens, start, end)) continue;
        const isNumber = phrase.by === 'source_id' && tokens[start]?.numeric;
        if (isNumber && !leading && !isGivenAsId(tokens, start, end, followsId)) continue;
        const distinctive = phrase.by === 'obligation_id' || (phrase.by === 'heading' && end - start > 1);
        const bare = !isOurs && !distinctive;
        const other = bare && feature ? { feature, beside: Boolean(beside) } : undefined;
        const certain = phrase.by === 'obligation_id' || beside === featureId;
        citations.push({ ...phrase, bare, certain, other, scenario });
        previous = { end, feature: beside };
      }
    }
    return citations;
  }

  return (names: readonly string[]): Citation[] => {
    const citations: Citation[] = [];
    const scenarios: Match<Phrase>[] = [];
    let suiteFeature: string | undefined;
    for (const tokens of names.map(tokensOf)) {
      const features = findFeatures(tokens).filter(
        ({ start }) => !tokens[start - 1]?.numeric || /\s/.test(tokens[start]?.gap ?? ''),
      );
      citations.push(...citationsIn(tokens, features, suiteFeature));
      scenarios.push(...findScenarios(tokens));
      const whole = features.find(({ start, end }) =>
        [...tokens.slice(0, start), ...tokens.slice(end)].every(isFiller),
      );
      suiteFeature = whole?.values[0] ?? suiteFeature;
    }
    const direct = new Map(citations.map((citation) => [citation.obligationId, citation]));
    for (const { values, start, end } of scenarios) {
      // A title such as "Success" names a scenario only beside its requirement.
      const standsAlone = values.length === 1 && end - start > 1 && direct.size === 0;
      for (const phrase of values) {
        const cited = direct.get(phrase.obligationId);
        if (cited) citations.push({ ...cited, scenario: phrase.scenario });
        else if (standsAlone) citations.push({ ...phrase, bare: suiteFeature !== featureId, certain: false });
      }
    }
    return citations;
  };
}

function namesOf(obligation: Obligation): [string, Phrase][] {
  const { obligation_id: obligationId, source_id: sourceId } = obligation;
  const heading = citableHeading(obligation);
  const names: [string, Phrase][] = [[obligationId, { obligationId, by: 'obligation_id' }]];
  if (sourceId) names.push([sourceId, { obligationId, by: 'source_id' }]);
  if (heading) names.push([heading, { obligationId, by: 'heading' }]);
  return names;
}

/** The index that `FR-003 scenario 2` or `FR-003.2` gives, when the obligation has that scenario. */
function scenarioNumber(tokens: Token[], end: number, scenarios: number): number | undefined {
  const [next, afterNext] = [tokens[end], tokens[end + 1]];
  const number = Number((next?.text === 'scenario' ? afterNext : next?.gap === '.' ? next : undefined)?.text);
  return number >= 1 && number <= scenarios ? number - 1 : undefined;
}
