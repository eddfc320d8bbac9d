import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { convertPathToPattern, globSync } from 'tinyglobby';
import { unique } from '../../core/collections.ts';
import { Config } from '../../core/config/config.ts';
import { shellWord } from '../../core/words.ts';
import { readText } from '../../store/files.ts';
import { cargo, go, gradle, maven } from './compiled.ts';
import type { DetectedCheck, Ecosystem, Folder, Setup } from './ecosystem.ts';
import { hasWorkspaces, node } from './node.ts';
import { python } from './python.ts';

export interface DetectedProject {
  runners: string[];
  setup: string | null;
  /** The user's checkout already has all that `setup` installs. */
  installed: boolean;
  checks: Record<string, DetectedCheck>;
  advice: string[];
}

const ECOSYSTEMS = [node, python, maven, gradle, go, cargo];
const NOT_THE_PROJECT =
  '**/{node_modules,vendor,third_party,venv,site-packages,target,dist,build,fixtures,__fixtures__,testdata,example,examples,templates}';
const DEEPEST = 6;

/** Finds the projects of a repository from their files, and the commands that test them. It writes nothing. */
export function detectProject(root: string): DetectedProject {
  const files = globSync('**', {
    cwd: root,
    ignore: NOT_THE_PROJECT,
    deep: DEEPEST,
    followSymbolicLinks: false,
  }).sort();
  const folderAt = (path: string): Folder => ({
    path,
    files:
      path === '.' ? files : files.flatMap((file) => (file.startsWith(`${path}/`) ? file.slice(path.length + 1) : [])),
    has: (name) => existsSync(join(root, path, name)),
    read: (name) => readText(join(root, path, name)) ?? '',
  });
  const found = ECOSYSTEMS.flatMap((ecosystem) => projectsOf(ecosystem, folderAt));

  const checks: DetectedProject['checks'] = {};
  for (const { folder, runner, test, lint } of found) {
    const label = (folder.path === '.' ? runner : folder.path)
      .replace(/[^\w.]+/g, '-')
      .slice(-48)
      .toLowerCase();
    const isMain = found.length === 1 || (folder.path === '.' && !checks.test);
    const suffix = isMain ? '' : `-${label}${checks[`test-${label}`] ? `-${Object.keys(checks).length}` : ''}`;
    checks[`test${suffix}`] = movedTo(folder.path, test);
    if (lint) checks[`lint${suffix}`] = movedTo(folder.path, lint);
  }
  const setups = found.flatMap(({ setup }) => setup ?? []);
  return {
    runners: unique(found.map(({ runner }) => runner)),
    setup: unique(setups.map(({ run }) => run)).join(' && ') || null,
    installed: setups.every(({ done }) => done),
    checks,
    advice: unique(found.flatMap(({ advice }) => advice ?? [])),
  };
}

/** The outermost folders that have tests, since a project's runner covers the projects inside it. */
function projectsOf(ecosystem: Ecosystem, folderAt: (path: string) => Folder) {
  const top = folderAt('.');
  const nested = top.files.filter((file) => ecosystem.manifest.test(posix.basename(file))).map(posix.dirname);
  const covered: string[] = [];
  return unique(['.', ...nested.sort()]).flatMap((path) => {
    if (covered.some((outer) => outer === '.' || path.startsWith(`${outer}/`))) return [];
    const folder = folderAt(path);
    const detected = ecosystem.tests(folder, top);
    if (!detected) return [];
    covered.push(path);
    return [{ ...detected, folder, setup: setupOf(ecosystem, folder, top) }];
  });
}

function setupOf(ecosystem: Ecosystem, folder: Folder, top: Folder): Setup | null {
  const isWorkspace = ecosystem === node && hasWorkspaces(top);
  if (isWorkspace || folder.path === '.') return ecosystem.setup?.(top) ?? null;
  const setup = ecosystem.setup?.(folder);
  return setup ? { ...setup, run: `(cd ${shellWord(folder.path)} && ${setup.run})` } : null;
}

function movedTo(path: string, check: DetectedCheck): DetectedCheck {
  if (path === '.') return check;
  const inFolder = (command: string) => `cd ${shellWord(path)} && ${command}`;
  return {
    ...check,
    run: inFolder(check.run),
    ...(check.report && { report: `${convertPathToPattern(path)}/${check.report}` }),
    ...(check.focus && { focus: inFolder(check.focus) }),
  };
}

export const evidenceFor = (checks: DetectedProject['checks']): 'proof' | 'paths' =>
  Object.values(checks).some(({ report }) => report) ? 'proof' : 'paths';

/** For a repository with no surety.yaml. It only reports, and uses the user's dependencies where they are installed. */
export function detectedConfig(root: string): Config {
  const { setup, installed, checks } = detectProject(root);
  return Config.parse({
    ...(setup && !installed && { setup }),
    checks,
    planning: { spec_traceability: { mode: 'report_only', evidence: evidenceFor(checks) } },
  });
}
