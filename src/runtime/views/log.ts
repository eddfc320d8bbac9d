import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import { unique } from '../../core/collections.ts';
import { featureIdFrom } from '../known-features.ts';
import { logFiles, newestLog } from '../log-files.ts';
import type { Source } from './features.ts';

export interface LogView {
  /** The feature's logs: the one shown by default, then the others, newest first. */
  names: string[];
  /** The end of the one that was named, or else of the newest. */
  text: string;
  /** There is more before the text. */
  cut: boolean;
}

const TAIL_BYTES = 64 * 1024;

export async function logView({ repo }: Source, feature: string, name = ''): Promise<LogView> {
  const files = logFiles(repo.root, featureIdFrom(repo, repo.root, feature));
  const newest = newestLog(files);
  const names = unique([newest ?? [], files.toReversed()].flat().map(({ path }) => basename(path)));
  const file = files.find(({ path }) => basename(path) === name) ?? newest;
  if (!file) return { names, text: '', cut: false };
  const start = Math.max(0, file.stats.size - TAIL_BYTES);
  const tail = await text(createReadStream(file.path, { start, end: file.stats.size - 1 }));
  return { names, text: start > 0 ? tail.slice(tail.indexOf('\n') + 1) : tail, cut: start > 0 };
}
