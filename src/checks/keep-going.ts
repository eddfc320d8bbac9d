import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText } from '../store/files.ts';
import { vacate } from './paths.ts';

/** For each runner: how a command names it, its options that stop early, and those that make it go on. */
const RUNNERS = [
  { name: /\bpy\.?test(?:-3)?/, stop: /-[qv]*x[qv]*|--exitfirst|--maxfail[= ]\d+|--sw|--stepwise/, go: '' },
  { name: /\bvitest(?:\.mjs)?(?: run)?/, stop: /--bail(?:[= ]\d+)?/, go: ' --bail=0' },
  { name: /\bjest(?:\.js)?/, stop: /-b|--bail(?:[= ]\d+)?/, go: ' --bail=0' },
  { name: /\b(?:gotestsum|go test)/, stop: /--?failfast|--max-fails[= ]\d+/, go: '' },
  { name: /\bnextest run/, stop: /--(?:no-)?fail-fast|--max-fail[= ]\w+/, go: ' --no-fail-fast' },
  { name: /\bgradlew?/, stop: /--fail-fast|--continue/, go: ' --continue' },
  {
    name: /\bmvnw?/,
    stop: /-D(?:surefire\.)?skipAfterFailureCount=\d+/,
    go: ' -Dmaven.test.failure.ignore=true -Dsurefire.skipAfterFailureCount=0',
  },
];

const NOT_A_CALL = /^[\s(]*(cd|echo|rm|mkdir|cp|mv|test|chmod)\s|\s(install|add)\s/;

/** The same command, made to run every test even after one has failed. */
export function withoutFailFast(command: string): string {
  return command.replace(/[^;&|\n]+/g, (step) => {
    for (const { name, stop, go } of NOT_A_CALL.test(step) ? [] : RUNNERS) {
      const call = new RegExp(`(?<![-=.@:])${name.source}['"]?(?=\\s|$)`).exec(step);
      if (!call) continue;
      const end = call.index + call[0].length;
      return step.slice(0, end) + go + step.slice(end).replace(new RegExp(` +(?:${stop.source})(?=\\s|$)`, 'g'), '');
    }
    return step;
  });
}

/** Behind `npm test`, the runner's options are in package.json. */
export function keepScriptsGoing(dir: string, files: Iterable<string>, argv: string[]): void {
  if (!/\b(npm|pnpm|yarn)( -\S+)* (t|test|run)\b/.test(argv.join(' '))) return;
  for (const path of files) {
    const text = basename(path) === 'package.json' ? readText(join(dir, path)) : null;
    const changed = text?.replace(
      /("test(?::[^"]*)?"\s*:\s*")((?:[^"\\]|\\.)*)/g,
      (_, key, script) => key + withoutFailFast(script),
    );
    if (changed && changed !== text) writeFileSync(vacate(dir, path), changed);
  }
}

/** pytest reads these however it is started, and they override its config file. */
export const keepGoingEnvironment = (): NodeJS.ProcessEnv => ({
  PYTEST_ADDOPTS: `${process.env.PYTEST_ADDOPTS ?? ''} --continue-on-collection-errors --maxfail=0`.trim(),
});
