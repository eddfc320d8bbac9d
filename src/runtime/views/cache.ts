import { existsSync, statSync } from 'node:fs';

/** Views are asked for every second, and an audit can be megabytes long, so the `most` that were last made are kept. */
export function viewCache<Value>(most = Number.POSITIVE_INFINITY) {
  const kept = new Map<string, { version: string; value: Value }>();
  return function recall(key: string, version: string, make: () => Value): Value {
    const found = kept.get(key);
    if (found?.version === version) return found.value;
    const value = make();
    kept.delete(key);
    if (kept.size >= most) kept.delete(kept.keys().next().value as string);
    kept.set(key, { version, value });
    return value;
  };
}

/** Changes whenever the file is replaced. */
export function versionOf(file: string): string {
  if (!existsSync(file)) return '';
  const { ino, mtimeMs } = statSync(file);
  return `${ino} ${mtimeMs}`;
}
