import type { Change } from '../../change.ts';
import type { Declaration } from './declaration.ts';
import { declaredTests } from './declared-tests.ts';
import { languageOf } from './language.ts';
import { type Role, roleOf } from './roles.ts';
import { commandRuns } from './runner-settings.ts';

export interface ChangedFile extends Change {
  role: Role;
  /** Null where the file is absent, or was not worth reading. */
  before: string | null;
  after: string | null;
}

/** What the proof knows of the two trees. */
export interface Sources {
  changed: Map<string, ChangedFile>;
  /** At head: every changed file that was read, and every file that may hold tests. */
  texts: Map<string, string>;
  declaredAtHead(path: string): Declaration[];
  /** What the file at this path declared on the base, or the file that it was renamed from. */
  declaredOnBase(path: string): Declaration[];
}

export interface SourceTexts {
  changes: Change[];
  base: Map<string, string>;
  head: Map<string, string>;
  /** Files that a test report named. */
  reported: Set<string>;
  /** The commands that run the tests. */
  commands: string[];
}

export function surveySources({ changes, base, head, reported, commands }: SourceTexts): Sources {
  const isRun = commandRuns([...commands, ...scriptsStartedBy(commands, head.get('package.json'))]);
  const changed = new Map(
    changes.map((change): [string, ChangedFile] => {
      const { path } = change;
      const [before = null, after = null] = [base.get(path), head.get(path)];
      const role = roleOf(path, after ?? before, reported.has(path));
      const steers = role !== 'test' && role !== 'manifest' && isRun(path) && !isCompiled(path);
      return [path, { ...change, before, after, role: steers ? 'runner' : role }];
    }),
  );
  const declaredAtHead = declarationsIn(head);
  const declaredBefore = declarationsIn(base);
  return {
    changed,
    texts: head,
    declaredAtHead,
    declaredOnBase: (path) =>
      changed.has(path) ? declaredBefore(changed.get(path)?.renamedFrom ?? path) : declaredAtHead(path),
  };
}

/** A command names such a file to build it, and not to be steered by it. */
const isCompiled = (path: string) =>
  /\.(java|go|rs|c|cc|cpp|kt|cs)$/.test(path) || (languageOf(path) !== null && path.startsWith('src/'));

function scriptsStartedBy(commands: string[], packageJson = ''): string[] {
  const started = /\b(npm|pnpm|yarn|bun) /.test(commands.join(' '));
  return started
    ? [...packageJson.matchAll(/"(?:pre)?test[^"]*"\s*:\s*"((?:[^"\\]|\\.)*)"/g)].map(([, script = '']) => script)
    : [];
}

export function declarationsIn(texts: Map<string, string>): (path: string) => Declaration[] {
  const known = new Map<string, Declaration[]>();
  return (path) => {
    const declarations = known.get(path) ?? declaredTests(path, texts.get(path) ?? '');
    known.set(path, declarations);
    return declarations;
  };
}
