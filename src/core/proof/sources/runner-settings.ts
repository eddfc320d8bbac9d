import { fileNameOf } from '../../file-names.ts';

const PACKAGE_KEYS = ['scripts', 'jest', 'mocha', 'ava', 'tap'];

/** The part of a build file that configures its test runner. */
const SECTIONS: [RegExp, RegExp][] = [
  [/^(pyproject\.toml|setup\.cfg)$/, /^\[tool[.:]pytest[^\]]*\][\s\S]*?(?=^\[|(?![\s\S]))/m],
  [/^pom\.xml$/, /(?<=<artifactId>maven-surefire-plugin<\/artifactId>)[\s\S]*?(?=<\/plugin>)/],
  [/\.gradle(\.kts)?$/, /^(tasks\.)?(test|named\(.test.\)|withType.Test.(\(\))?)\s*\{[\s\S]*?^\}/m],
  [/^vite\.config\./, /^( +)test: \{([^\n]*\},?$|[\s\S]*?^\1\},?)/m],
];

/** A manifest with the runner's settings as `other` has them, and its dependencies as they are. Null when they agree. */
export function withRunnerSettingsOf(path: string, text: string, other: string): string | null {
  const name = fileNameOf(path);
  if (name === 'package.json') return withPackageKeysOf(text, other);
  const section = SECTIONS.find(([file]) => file.test(name))?.[1];
  if (!section) return null;
  const [own, theirs = ''] = [text, other].map((each) => section.exec(each)?.[0]);
  if ((own ?? '').trim() === theirs.trim()) return null;
  return own === undefined ? other : text.replace(section, () => theirs);
}

function withPackageKeysOf(text: string, other: string): string | null {
  try {
    const [own, theirs] = [JSON.parse(text), JSON.parse(other)];
    const merged = { ...own, ...Object.fromEntries(PACKAGE_KEYS.map((key) => [key, theirs[key]])) };
    // A script that the change adds takes nothing away.
    if (own.scripts) merged.scripts = { ...own.scripts, ...theirs.scripts };
    return JSON.stringify(merged) === JSON.stringify(own) ? null : `${JSON.stringify(merged, null, 2)}\n`;
  } catch {
    // The package manager will say what is wrong with it.
    return null;
  }
}

/** Whether a command, or a script that it starts, runs this file. */
export function commandRuns(commands: readonly string[]): (path: string) => boolean {
  const words = new Set(
    commands.flatMap((command) => command.split(/[\s;&|()='"]+/)).map((word) => word.replace(/^\.\//, '')),
  );
  return (path) =>
    words.has(path) ||
    (words.has('make') && /^(GNUm|[Mm])akefile$/.test(fileNameOf(path))) ||
    (words.has('just') && /^[Jj]ustfile$/.test(fileNameOf(path)));
}
