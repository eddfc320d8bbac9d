import { addUsage, NO_USAGE, tokensOf, type Usage } from '../usage.ts';
import type { FeatureState } from './state.ts';

export const totalUsage = ({ usage }: FeatureState): Usage => Object.values(usage).reduce<Usage>(addUsage, NO_USAGE);

export function isOverBudget(state: FeatureState): boolean {
  const { budget_usd, budget_tokens } = state.terms.limits;
  const spent = totalUsage(state);
  return spent.cost_usd >= budget_usd || tokensOf(spent) >= budget_tokens;
}
