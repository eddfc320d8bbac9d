import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { featureFile } from './feature-files.ts';

/** A feature's logs that hold something, oldest first. */
export function logFiles(root: string, featureId: string) {
  const folder = featureFile(root, featureId, 'logs');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }))
    .filter(({ stats }) => stats.isFile() && stats.size > 0)
    .sort((one, other) => one.stats.mtimeMs - other.stats.mtimeMs);
}

/** The log to show first. A proof run's is passed over: its tests are meant to fail. */
export const newestLog = <Log extends { path: string }>(logs: Log[]): Log | undefined =>
  logs.findLast(({ path }) => !/\.(without|hollow|twist)\.log$/.test(path)) ?? logs.at(-1);
