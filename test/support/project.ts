import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from '../../src/process/find-program.ts';

export const PACKAGE_ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PACKAGE_ROOT, 'dist/cli.cjs');

/** Text by path; null deletes the file. */
export type Files = Record<string, string | null>;

const EVERYDAY_PROGRAMS = 'git sh bash env npm npx cat cp mv rm mkdir sleep touch grep sed dirname basename uname ls';

export interface ProjectOptions {
  /** Programs of this machine to put on the project's PATH, besides Node, git and a shell. */
  programs?: string[];
  branch?: string;
  folder?: string;
}

export type Project = ReturnType<typeof createProject>;

/** A real git repository with one commit, and a HOME and PATH of its own. Nothing of the caller's environment gets in. */
export function createProject(files: Files = { 'README.md': '# Example\n' }, options: ProjectOptions = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  const [root, home, bin, temp] = [options.folder ?? 'repo', 'home', 'bin', 'tmp'].map((name) => join(top, name));
  for (const folder of [root, home, bin, temp]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const name of new Set([...EVERYDAY_PROGRAMS.split(' '), ...(options.programs ?? [])])) {
    const program = findProgram(name);
    if (program) symlinkSync(program, join(bin, name));
  }
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  const env: Record<string, string> = { PATH: bin, HOME: home, TMPDIR: temp };

  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 }).trim();

  function write(changed: Files) {
    for (const [path, text] of Object.entries(changed)) {
      const file = join(root, path);
      mkdirSync(dirname(file), { recursive: true });
      if (text === null) rmSync(file, { force: true });
      else writeFileSync(file, text);
    }
  }

  function commit(changed: Files = {}, message = 'Change') {
    write(changed);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }

  /** Starts the built CLI, for tests that signal it or talk to it. */
  function start(...args: string[]) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: root, env });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const done = new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) =>
      child.on('close', (status) => resolve({ status, ...output })),
    );
    return { child, output, done };
  }

  const surety = (...args: string[]) => start(...args).done;

  /** The `--json` envelope, with the exit status. */
  async function json(...args: string[]): Promise<{ status: number | null; ok: boolean; data: any; error: any }> {
    const { status, stdout, stderr } = await surety(...args, '--json');
    if (!stdout) throw new Error(`surety ${args.join(' ')} printed no JSON:\n${stderr}`);
    return { status, ...JSON.parse(stdout) };
  }

  git('init', '--quiet', '--initial-branch', options.branch ?? 'main');
  commit(files, 'Start');
  return {
    top,
    root,
    home,
    bin,
    env,
    git,
    write,
    commit,
    start,
    surety,
    json,
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    has: (path: string) => existsSync(join(root, path)),
    remove: () => rmSync(top, { recursive: true, force: true }),
  };
}

/** Gives this process the project's environment, for code that is called in-process. Returns the way back. */
export function enterEnvironment(project: Project): () => void {
  const saved = { ...process.env };
  const become = (env: NodeJS.ProcessEnv) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, env);
  };
  become(project.env);
  return () => become(saved);
}
