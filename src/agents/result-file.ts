import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseIfValid } from '../core/parse-if-valid.ts';
import { NO_USAGE, Usage } from '../core/usage.ts';
import { readText } from '../store/files.ts';
import { LARGEST_ANSWER } from './answer.ts';
import type { Turn } from './executor.ts';

/** What the file may hold besides the stage's result. */
const Envelope = z.looseObject({
  usage: Usage.catch(NO_USAGE),
  reset_at: z.iso.datetime({ offset: true }).optional().catch(undefined),
});

/** The file in which an agent that prints no result leaves one. */
export function resultFileOf({ attemptDir }: Turn) {
  const path = join(attemptDir, 'result.json');
  return {
    path,
    remove: () => rmSync(path, { force: true, recursive: true }),
    read() {
      const stats = statSync(path, { throwIfNoEntry: false });
      const text = stats?.isFile() && stats.size <= LARGEST_ANSWER ? readText(path) : null;
      const envelope = parseIfValid(Envelope, text);
      const { usage, reset_at, ...result } = envelope ?? { usage: NO_USAGE };
      return {
        text: envelope ? JSON.stringify(result) : text,
        isWhole: envelope !== undefined,
        isTooLarge: (stats?.size ?? 0) > LARGEST_ANSWER,
        resetAt: reset_at ? Date.parse(reset_at) : null,
        usage,
      };
    },
  };
}
