import * as z from 'zod';

const Amount = z.number().nonnegative().default(0);

/** What model calls consumed. Input includes cached tokens; the cost is 0 when an agent reports none. */
export const Usage = z.object({ input_tokens: Amount, output_tokens: Amount, cost_usd: Amount });
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  input_tokens: a.input_tokens + b.input_tokens,
  output_tokens: a.output_tokens + b.output_tokens,
  // Rounded, so that 0.1 and 0.2 make 0.3.
  cost_usd: Math.round((a.cost_usd + b.cost_usd) * 1e9) / 1e9,
});

export const tokensOf = ({ input_tokens, output_tokens }: Usage): number => input_tokens + output_tokens;
