import { addUsage, NO_USAGE, type Usage } from '../usage.ts';
import type { FeatureState } from './state.ts';

export const totalUsage = ({ usage }: FeatureState): Usage => Object.values(usage).reduce<Usage>(addUsage, NO_USAGE);

export function isOverBudget(state: FeatureState): boolean {
  const { cost_usd, input_tokens, output_tokens } = totalUsage(state);
  return cost_usd >= state.terms.limits.budget_usd || input_tokens + output_tokens >= state.terms.limits.budget_tokens;
}
