import { resolve } from 'node:path';
import { openRepository, type Repository } from '../../git/repository.ts';

export interface Place {
  /** Where the operation runs, and what relative paths start from. The default is the process's own folder. */
  cwd?: string;
}

export async function enter({ cwd = '.' }: Place): Promise<{ repo: Repository; cwd: string }> {
  return { repo: await openRepository(resolve(cwd)), cwd: resolve(cwd) };
}
