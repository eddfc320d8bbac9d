import * as z from 'zod';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const FORM = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)$/;
/** Node fires a longer timer at once. */
const LONGEST_MS = 2 ** 31 - 1;
const EXPECTED = 'expected a duration with its unit, such as 90s, 10m or 2h';

/** Written as `90s`, `10m` or `2h`, and read as milliseconds. */
export const Duration = z
  .string(EXPECTED)
  .regex(FORM, EXPECTED)
  .transform((text) => {
    const [, amount, unit = ''] = FORM.exec(text) ?? [];
    return Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
  })
  .refine((ms) => ms > 0 && ms <= LONGEST_MS, 'expected more than zero and at most 596h');
