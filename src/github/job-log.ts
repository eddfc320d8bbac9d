import { stripVTControlCharacters } from 'node:util';
import type { GitHub } from './client.ts';

const KEPT_CHARACTERS = 1_000_000;
const DOWNLOAD_TIMEOUT_MS = 60_000;

/**
 * An Actions job's log up to its last error, after which it only tidies up. Empty when there is none to be had.
 * GitHub redirects to another host for it, and `fetch` leaves the token behind.
 */
export async function jobLog({ octokit, here, signal }: GitHub, job_id: number): Promise<string> {
  let tail = '';
  try {
    const { data } = await octokit.request('GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs', {
      ...here,
      job_id,
      request: { parseSuccessResponseBody: false },
    });
    const keep = new WritableStream<string>({
      write(text) {
        tail = (tail + text).slice(-KEPT_CHARACTERS);
      },
    });
    await (data as ReadableStream)
      .pipeThrough(new TextDecoderStream())
      .pipeTo(keep, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  } catch {
    signal?.throwIfAborted();
  }
  const lines = stripVTControlCharacters(tail).split(/\r?\n/);
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1;
  return lines
    .slice(0, end || undefined)
    .map((line) => line.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /, ''))
    .join('\n');
}
