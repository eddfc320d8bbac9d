const opening = (words: string): RegExp => new RegExp(`^[*_]*(?:${words})(?![a-z])`, 'i');
const GIVEN = opening('given|dad[oa]s?|étant donné|angenommen|gegeben|дано|假设|给定');
const WHEN = opening('when|cuando|quando|quand|wenn|когда|当');
const THEN = opening('then|entonces|então|alors|dann|тогда|那么|则');
const AND = opening('and|but|y|e|et|und|и|并且|且');
const CONDITION = opening('if|while|where');
const OUTCOME = /\b(then|shall|must|entonces|então|alors|dann)\b|тогда|那么|则/i;

export const SCENARIO_NAME =
  /^(scenario|escenario|cenário|scénario|szenario|сценарий|场景|場景|シナリオ|시나리오)[^:：]{0,12}[:：] ?/i;

export const opensScenario = (text: string): boolean => GIVEN.test(text);
export const isScenarioStep = (text: string): boolean => [GIVEN, WHEN, THEN].some((step) => step.test(text));
export const isWholeScenario = (text: string): boolean => GIVEN.test(text) && OUTCOME.test(text);

/** Whether a text is the next step of the scenario that `steps` began. */
export function continuesScenario(steps: string[], text: string, isNumbered: boolean): boolean {
  const [first = ''] = steps;
  if (![GIVEN, WHEN, CONDITION].some((step) => step.test(first)) || steps.length > 50) return false;
  const isNextStep = AND.test(text) || THEN.test(text);
  // A numbered line is a criterion that others refer to, unless it is only half a sentence.
  if (steps.some((step) => OUTCOME.test(step))) return !isNumbered && isNextStep;
  if (WHEN.test(text)) return GIVEN.test(first) && !steps.some((step) => WHEN.test(step) || /\bwhen\b/i.test(step));
  return isNextStep || (!isNumbered && /^the [\w -]{1,40} shall\b/i.test(text) && !first.includes(', '));
}
