import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Turn } from './executor.ts';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];

/**
 * With the project's settings turned off, neither program loads the project's instructions by itself.
 * A reviewer is not sent to them, since the change may have written them.
 */
export function projectInstructions({ cwd, stage }: Turn): string[] {
  const files = stage.includes('review') ? [] : INSTRUCTION_FILES.filter((file) => existsSync(join(cwd, file)));
  return files.length > 0 ? [`First read the project's own instructions, in ${files.join(' and ')}.`] : [];
}
