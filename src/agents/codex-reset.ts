const UNIT_MS: Record<string, number> = { ms: 1, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const AFTER = /try again in ((?:[\d.]+ ?[a-z]+[, ]*)+)/i;
const AT = /try again at (?:([a-z]{3} \d+)[a-z]*, (\d{4}) )?(\d+:\d+ [AP]M)/i;

/** Reads the end of a limit from Codex's message, which gives a wait or a local time. */
export function resetTime(message: string, now: Date): number | null {
  const amounts = [...(AFTER.exec(message)?.[1] ?? '').matchAll(/([\d.]+) ?(ms|[dhms])/g)];
  const wait = amounts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
  if (wait > 0) return now.getTime() + Math.ceil(wait);

  const [, day, year, time] = AT.exec(message) ?? [];
  if (!time) return null;
  // The seconds are cut off, so the limit may last to the end of that minute.
  return Date.parse(`${day ? `${day} ${year}` : now.toDateString()} ${time}`) + 60_000 || null;
}
