// A process to kill: runs the `test` check of the repository's surety.yaml on the commits given, over and over.
import { readFileSync } from 'node:fs';
import { runCheck } from '../../src/checks/run-check.ts';
import { parseConfig } from '../../src/core/config/config.ts';
import { openRepository } from '../../src/git/repository.ts';

const repo = await openRepository('.');
const config = parseConfig(readFileSync('surety.yaml', 'utf8'));
console.log('started');
for (;;) {
  for (const commit of process.argv.slice(2))
    await runCheck(repo, config, { name: 'test', check: config.checks.test, commit });
}
