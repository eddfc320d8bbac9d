import { isUnsettled } from '../core/coverage/verdicts.ts';
import type { ErrorBody } from '../core/errors.ts';

export interface Envelope {
  ok: boolean;
  data?: unknown;
  error?: ErrorBody;
  /** Present when the answer was cut. */
  page?: {
    /** Pass it as `offset` for the next items of each list in `data`. Null on the last page. */
    next_offset: number | null;
    /** The whole length of each list or text that was cut, by its place. */
    totals: Record<string, number>;
  };
}

/** Claude Code and Codex show the model the structured result, and cut or set aside one of much over 10,000 tokens. */
const MOST_CHARACTERS = 36_000;
/** Claude Code takes the middle out of an error that is longer than 10,000. */
const MOST_IN_AN_ERROR = 9500;
const PAGE_SIZES = [200, 100, 70, 50, 35, 25, 15, 10, 5, 2, 1];
const LONGEST_TEXT = 4000;
const LONGEST_INNER_LIST = 20;

/** The answer itself if it is small. Otherwise it keeps every field, and a page of each list. */
export function fit(envelope: Envelope, isError: boolean, offset = 0): Envelope {
  const fits = (shown: Envelope) => JSON.stringify(shown).length <= (isError ? MOST_IN_AN_ERROR : MOST_CHARACTERS);
  if (offset === 0 && fits(envelope)) return envelope;
  const size = PAGE_SIZES.find((each) => fits(pageOf(envelope, offset, each))) ?? 1;
  return pageOf(envelope, offset, size);
}

function pageOf({ ok, data, error }: Envelope, offset: number, size: number): Envelope {
  const totals: Record<string, number> = {};
  const innerSize = Math.min(Math.max(size, 5), LONGEST_INNER_LIST);
  let hasMore = false;

  function cut(value: unknown, place: string): unknown {
    if (typeof value === 'string' && value.length > LONGEST_TEXT) {
      totals[place] = Math.max(totals[place] ?? 0, value.length);
      return `${value.slice(0, LONGEST_TEXT).replace(/[\ud800-\udbff]$/, '')}…`;
    }
    if (Array.isArray(value)) {
      const isPaged = place.startsWith('data') && !place.includes('[]');
      const items = isPaged ? urgentFirst(value).slice(offset, offset + size) : value.slice(0, innerSize);
      if (items.length < value.length) totals[place] = Math.max(totals[place] ?? 0, value.length);
      hasMore ||= isPaged && value.length > offset + size;
      return items.map((item) => cut(item, `${place}[]`));
    }
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, cut(inner, `${place}.${key}`)]));
  }

  const shown = { error: cut(error, 'error') as ErrorBody | undefined, data: cut(data, 'data') };
  return { ok, page: { next_offset: hasMore ? offset + size : null, totals }, ...shown };
}

/** A first page of proven obligations would hide the open ones. */
function urgentFirst(items: unknown[]): unknown[] {
  const isUrgent = (item: unknown) => {
    const { verdict, severity } = (item ?? {}) as { verdict?: string; severity?: string };
    return isUnsettled({ verdict }) || severity === 'blocking';
  };
  return [...items.filter(isUrgent), ...items.filter((item) => !isUrgent(item))];
}
