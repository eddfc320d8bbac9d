import type { ErrorBody } from './errors.ts';

/** What an operation gives back when it has a result. It throws a `SuretyError` when it has none. */
export type Answer<Data> = { ok: true; data: Data; error?: undefined } | { ok: false; data: Data; error: ErrorBody };

export function answer<Data>(data: Data, error: ErrorBody | null = null): Answer<Data> {
  return error ? { ok: false, data, error } : { ok: true, data };
}
