import { useEffect, useState } from 'preact/hooks';
import { type ErrorBody, errorBody } from '../../core/errors.ts';
import type { Action } from '../action.ts';
import type { Performed } from '../perform.ts';

export interface Loaded<Data> {
  data?: Data;
  error?: ErrorBody;
}

const POLL_MS = 1000;
const ACTED = 'surety-acted';
const UNREACHABLE = errorBody('UNREACHABLE', 'The dashboard has lost its server, so this page is no longer live.', {
  next: 'Run `surety ui`, and open the address that it prints.',
});

const authorization = `Bearer ${new URLSearchParams(location.search).get('token')}`;

export const featurePath = (feature: string): string => `/api/features/${encodeURIComponent(feature)}`;

/** What the server says at `path`, asked again every second while the page is in view, and at once after an action. */
export function useLive<Data>(path: string, { once = false } = {}): Loaded<Data> {
  const [loaded, setLoaded] = useState<Loaded<Data> & { path?: string }>({});
  useEffect(() => {
    let version = '';
    let timer = 0;
    let request = new AbortController();

    async function load() {
      clearTimeout(timer);
      request.abort();
      request = new AbortController();
      const { signal } = request;
      const began = performance.now();
      try {
        const response = await fetch(path, { signal, headers: { authorization, 'if-none-match': version } });
        if (response.status !== 304) {
          const { data, error } = await response.json();
          version = response.headers.get('etag') ?? '';
          setLoaded({ path, data, error });
        }
      } catch {
        if (signal.aborted) return;
        version = '';
        setLoaded((last) => ({ ...(last.path === path && last), path, error: UNREACHABLE }));
      }
      // A slow answer, such as a fleet's, is asked for less often.
      const pause = Math.max(POLL_MS, 4 * (performance.now() - began));
      if (!once && !document.hidden) timer = window.setTimeout(load, pause);
    }

    const listening = new AbortController();
    for (const type of [ACTED, 'visibilitychange']) document.addEventListener(type, load, { signal: listening.signal });
    load();
    return () => {
      clearTimeout(timer);
      request.abort();
      listening.abort();
    };
  }, [path, once]);
  return loaded.path === path ? loaded : {};
}

export async function send(feature: string, action: Action): Promise<Loaded<Performed['data']>> {
  const headers = { authorization, 'content-type': 'application/json' };
  const result = await fetch(featurePath(feature), { method: 'POST', headers, body: JSON.stringify(action) })
    .then((response) => response.json())
    .catch(() => ({ error: UNREACHABLE }));
  document.dispatchEvent(new Event(ACTED));
  return result;
}
