import { declaredTests } from './declared-tests.ts';
import { languageOf } from './language.ts';

/**
 * `support` is what only tests use: helpers, fakes, fixtures and snapshots. `runner` decides which tests run and how.
 * `manifest` names dependencies or steers the build. `prose` is written for people.
 */
export type Role = 'test' | 'support' | 'runner' | 'manifest' | 'code' | 'data' | 'prose';

const named = (...names: string[]) => new RegExp(`(^|/)(${names.join('|')})$`);

const TEST_FILE = named(
  String.raw`[^/]+[._-](test|spec|cy|e2e)\.[cm]?[jt]sx?`,
  String.raw`(test_[^/]*|[^/]+_test|tests?)\.py`,
  String.raw`[^/]+_(test|spec)\.(go|rb|exs|dart|lua|sh|c|cc|cpp|php)`,
  String.raw`[^/]+Tests?\.(kt|scala|groovy|cs|php|swift)`,
  String.raw`[^/]+\.bats`,
);
const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|__mocks__|__fixtures__|__snapshots__|testdata|e2e|cypress|test[-_]?(utils?|helpers?|support|fixtures|data)|(unit|integration|functional|acceptance|smoke|e2e|android|common)[-_]?tests?)\/|^(spec|fixtures)\//i;
const SUPPORT_FILE = named(
  String.raw`[^/]+\.(snap|snapshot|golden|ambr)`,
  String.raw`([^/]+\.)?test[-_.]?([uU]til|[hH]elper|[sS]upport|[sS]etup|[fF]ixture)s?\.\w+`,
  String.raw`[^/]+\.(mock|fake|fixture|stub)s?\.\w+`,
);
const RUNNER_FILE = named(
  String.raw`(vitest|jest|playwright|karma|ava|cypress)\.([\w-]+\.)?(config|conf|setup|workspace)\.\w+`,
  String.raw`\.mocharc(\.\w+)?|\.taprc|\.rspec|setupTests\.\w+|phpunit\.xml(\.dist)?|nextest\.toml`,
  String.raw`conftest\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|junit-platform\.properties|testng\.xml`,
);
const MANIFEST = named(
  String.raw`package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|[^/]+\.lockb?|\.npmrc|\.yarnrc\.yml|\.gitignore|\.gitattributes`,
  String.raw`[jt]sconfig[^/]*\.json|\.babelrc|\.swcrc|(babel|vite)\.config\.\w+`,
  String.raw`pyproject\.toml|setup\.(py|cfg)|Pipfile|[^/]*requirements[^/]*\.(txt|in)`,
  String.raw`go\.(mod|sum|work)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|[^/]+\.(gradle(\.kts)?|csproj)|libs\.versions\.toml`,
);
const VENDORED = /(^|\/)(node_modules|vendor)\//;
const PROSE = /\.(mdx?|rst|adoc)$|(^|\/)(\.github\/|LICENSE)/;
const IMPORTS_A_RUNNER =
  /(from|require\()\s*['"](node:test|vitest|@jest\/globals|bun:test|mocha)['"]|^\s*(import|from) (pytest|unittest)\b|^import (static )?org\.(junit|testng)\./m;

export const isTestSide = (role: Role): boolean => role === 'test' || role === 'support' || role === 'runner';

/** Whether a file is worth reading in search of tests, by its path alone. */
export const mayHoldTests = (path: string): boolean =>
  languageOf(path) !== null &&
  !VENDORED.test(path) &&
  (TEST_FILE.test(path) || TEST_FOLDER.test(path) || /(^|\/)test[^/]*$|Test[^/]*$/.test(path));

/** What a file is for. `reported` says that a test report named it. */
export function roleOf(path: string, text: string | null, reported = false): Role {
  if (VENDORED.test(path) || MANIFEST.test(path))
    return TEST_FOLDER.test(path) && /fixtures|testdata/.test(path) ? 'support' : 'manifest';
  if (RUNNER_FILE.test(path)) return 'runner';
  if (TEST_FILE.test(path)) return 'test';
  const language = languageOf(path);
  const declares = () => text !== null && declaredTests(path, text).length > 0;
  // A package of product code may be called `test` too.
  if (TEST_FOLDER.test(path) && !path.includes('src/main/')) {
    if (language === null && /^spec\/.*\.md$/.test(path)) return 'prose';
    return declares() || (reported && language === 'other') ? 'test' : 'support';
  }
  if (SUPPORT_FILE.test(path)) return 'support';
  if (language === null) return PROSE.test(path) ? 'prose' : text?.startsWith('#!') ? 'code' : 'data';
  const inline = language === 'rust' || text?.includes('import.meta.vitest');
  return !inline && (reported || IMPORTS_A_RUNNER.test(text ?? '')) && declares() ? 'test' : 'code';
}

/** A test for the project's own product code, among the paths of a stack trace. */
export function productFiles(changed: ReadonlyMap<string, { role: Role }>): (path: string) => boolean {
  return (path) =>
    !/^(\/|\.\.|node:)|site-packages|\.java$/.test(path) && (changed.get(path)?.role ?? roleOf(path, null)) === 'code';
}
