import { expect, test } from 'vitest';
import { resetTime } from '../../src/agents/codex-reset.ts';

const now = new Date(2030, 0, 2, 13, 0, 0);

test.each([
  ['You’ve hit your usage limit. Try again at 1:43 PM.', new Date(2030, 0, 2, 13, 44)],
  ['Upgrade, or try again at Jan 4th, 2030 12:11 AM.', new Date(2030, 0, 4, 0, 12)],
  ['Rate limit reached. Please try again in 11.5s. Visit the docs.', new Date(2030, 0, 2, 13, 0, 11, 500)],
  ['Please try again in 1m30s.', new Date(2030, 0, 2, 13, 1, 30)],
  ['Please try again in 250ms.', new Date(2030, 0, 2, 13, 0, 0, 250)],
  ['Try again in 2 days 3 hours 5 minutes.', new Date(2030, 0, 4, 16, 5)],
  ['exceeded retry limit, last status: 429 Too Many Requests', null],
  ['Try again later.', null],
])('the end of the limit is read from "%s"', (message, expected) => {
  expect(resetTime(message, now)).toBe(expected?.getTime() ?? null);
});
