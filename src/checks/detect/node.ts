import type { Detected, Ecosystem, Folder } from './ecosystem.ts';
import { RUNNERS } from './node-runners.ts';

interface Package {
  scripts?: Record<string, string>;
  dependencies?: object;
  devDependencies?: object;
  workspaces?: unknown;
  packageManager?: string;
}

const INSTALLERS = [
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
  ['.yarnrc.yml', 'yarn install --immutable'],
  ['yarn.lock', 'yarn install --frozen-lockfile'],
  ['bun.lock', 'bun install --frozen-lockfile'],
  ['package-lock.json', 'npm ci'],
  ['npm-shrinkwrap.json', 'npm ci'],
] as const;

const TEST_FILE = /(^|\/)test\/.*\.[cm]?js$|[._-]test\.[cm]?[jt]sx?$|\.spec\.[cm]?[jt]sx?$/;
const ALIAS = /^(?:npm run(?: -s| --silent)?|pnpm(?: run)?|yarn(?: run)?) ([\w:.-]+)$/;
const LINTER = /^(?:npx )?(?:eslint|biome|prettier|standard|xo|oxlint|tsc .*--noEmit)\b/;
const ASSIGNMENTS = /^(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'])* +)*/;
const NEEDS_NO_PACKAGE = /^(?:node|npm|npx|pnpm|yarn|rm|mkdir|cp|sh|bash|make|echo|\S*\/\S+)(?: |$)/;

function packageOf(folder: Folder): Package {
  try {
    return JSON.parse(folder.read('package.json')) ?? {};
  } catch {
    return {};
  }
}

const dependenciesOf = ({ dependencies, devDependencies }: Package) =>
  Object.keys({ ...dependencies, ...devDependencies });
export const hasWorkspaces = (folder: Folder): boolean =>
  !!packageOf(folder).workspaces || folder.has('pnpm-workspace.yaml');

/** The commands that a script comes down to. Written into surety.yaml, they are out of a change's reach. */
function stepsOf(scripts: Record<string, string>, name: string, seen: string[] = []): string[] {
  return [scripts[`pre${name}`], scripts[name]]
    .flatMap((script) => script?.split('&&') ?? [])
    .map((step) => step.trim())
    .flatMap((step) => {
      const alias = ALIAS.exec(step)?.[1];
      return alias && scripts[alias] && !seen.includes(alias) ? stepsOf(scripts, alias, [...seen, name]) : [step];
    });
}

function tests(folder: Folder, top: Folder): Detected | null {
  const manifest = packageOf(folder);
  const uses = (name: string) => [manifest, packageOf(top)].flatMap(dependenciesOf).includes(name);
  const testFiles = folder.files.filter((file) => TEST_FILE.test(file));
  const steps = stepsOf(manifest.scripts ?? {}, 'test')
    .filter((step) => !/no test specified|^exit 1$/.test(step))
    // A file of node:test tests also runs by itself.
    .map((step) =>
      step.replace(/^node ([\w./-]+)$/, (_, file) =>
        /['"]node:test['"]/.test(folder.read(file)) ? `node --test ${file}` : step,
      ),
    );
  if (steps.length === 0) {
    const importsNodeTest = () => testFiles.slice(0, 20).some((file) => folder.read(file).includes('node:test'));
    const packagesHaveTheirOwn = folder.files.some((file) => file.endsWith('/package.json'));
    const runner = ['vitest', 'jest'].find(uses) ?? (importsNodeTest() ? 'node --test' : null);
    if (!runner || (packagesHaveTheirOwn && (hasWorkspaces(folder) || !folder.has('package.json')))) return null;
    if (folder.path !== '.' && testFiles.length === 0) return null;
    steps.push(runner);
  }

  const runnerOf = (step: string) => RUNNERS.find(({ call }) => call.test(step));
  const [call, another] = steps.filter(runnerOf);
  const runner = call && runnerOf(call);
  const isPlain = !another && !steps.some((step) => /[|;&<>]|\$npm_|^cd /.test(step));
  if (!call || !runner || !isPlain) {
    // Such a script only calls those of the packages, which are looked at next.
    if (!call && hasWorkspaces(folder) && /\b(turbo|lerna|nx|pnpm|workspaces?|ws)\b/.test(steps.join(' '))) return null;
    const advice = 'Make the test command write JUnit XML, and name that file as `report`.';
    return { runner: 'the test script', test: { run: 'npm test' }, advice };
  }

  const launcher = top.has('.yarnrc.yml') || folder.has('.yarnrc.yml') ? 'yarn' : 'npx --no-install';
  const launch = (step: string) =>
    NEEDS_NO_PACKAGE.test(step.replace(ASSIGNMENTS, '')) ? step : step.replace(ASSIGNMENTS, `$&${launcher} `);
  const { run, report, focus = run } = runner.adapt(call, uses);
  const linters = steps.filter((step) => LINTER.test(step));
  const others = steps.filter((step) => !linters.includes(step));
  const around = (command: string) => others.map((step) => launch(step === call ? command : step)).join(' && ');
  // After a build step, the files that run are not the ones in the repository.
  const canFocus = others.length === 1 || runner.name !== 'node:test';
  return {
    runner: runner.name,
    test: { run: around(run), report, ...(canFocus && { focus: around(focus) }) },
    ...(linters.length > 0 && { lint: { run: linters.map(launch).join(' && '), level: 'static' as const } }),
  };
}

export const node: Ecosystem = {
  manifest: /^package\.json$/,
  tests,
  setup(folder) {
    if (dependenciesOf(packageOf(folder)).length === 0 && !hasWorkspaces(folder)) return null;
    const locked = INSTALLERS.find(([lock]) => folder.has(lock))?.[1];
    const done = folder.has('node_modules');
    // Without a lock file, a fresh installation may differ from the one that the user tests with.
    if (!locked && done) return null;
    const manager = /^(pnpm|yarn)@/.exec(packageOf(folder).packageManager ?? '')?.[1];
    return { run: locked ?? (manager ? `${manager} install` : 'npm install --no-package-lock'), done };
  },
};
