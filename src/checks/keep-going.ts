/** For each runner: how a command names it, its options that stop early, and those that make it go on. */
const RUNNERS = [
  { name: /\bpy\.?test(?:-3)?/, stop: /-x|--exitfirst|--maxfail[= ]\d+|--sw|--stepwise/, go: '' },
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

/** The same command, made to run every test even after one has failed. */
export function withoutFailFast(command: string): string {
  return RUNNERS.reduce((text, { name, stop, go }) => {
    const call = new RegExp(`(?<![-=.@])(${name.source})(?=\\s|$)([^;&|\\n]*)`, 'g');
    const option = new RegExp(` +(?:${stop.source})(?=\\s|$)`, 'g');
    return text.replace(call, (_, program: string, rest: string) => program + go + rest.replace(option, ''));
  }, command);
}

/** pytest reads these however it is started, and they override its config file. */
export const keepGoingEnvironment = (): NodeJS.ProcessEnv => ({
  PYTEST_ADDOPTS: `${process.env.PYTEST_ADDOPTS ?? ''} --continue-on-collection-errors --maxfail=0`.trim(),
});
