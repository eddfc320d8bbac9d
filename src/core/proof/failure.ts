import { abridge } from '../words.ts';
import type { TestOutcome } from './evidence.ts';
import type { TestResult } from './test-result.ts';

/**
 * Why a test failed. Libraries throw all sorts of things for an unmet expectation,
 * so `expectation` is what remains when it is none of the others.
 */
export type FailureKind = 'missing_name' | 'null' | 'hook' | 'timeout' | 'environment' | 'thrown' | 'expectation';

const either = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'm');

const MISSING_NAME = either(
  /\b(ReferenceError|SyntaxError|NameError|ImportError|ModuleNotFoundError)\b|ERR_MODULE_NOT_FOUND|Cannot find (module|package)/,
  /is not a (function|constructor)|is not defined|does not provide an export|Failed to (load|resolve)/,
  /AttributeError: (?!'NoneType')|unexpected keyword argument|missing \d+ required \S+ argument|positional arguments? but/,
  /\b(NoClassDefFoundError|ClassNotFoundException|NoSuch(Method|Field)(Error|Exception))\b/,
);
const NULL = either(
  /Cannot (read|set|destructure|convert) .*(undefined|null)|is not (async )?iterable|'NoneType'/,
  /NullPointerException|nil pointer dereference|nil map|expected: not <null>|Expected value not to be nil/,
);
const HOOK = /hookFailed|cancelledByParent|failed on (setup|teardown)|ExceptionInInitializerError|initializationError/;
const TIMEOUT =
  /testTimeoutFailure|(Test|Hook|test|execution) timed out|Exceeded timeout|Timeout \(?>|TimeoutException/;
const ENVIRONMENT =
  /\bE(CONNREFUSED|ADDRINUSE|NOSPC|MFILE|AI_AGAIN|NOTFOUND)\b|[Cc]onnection refused|[Aa]ddress already in use|No space left/;
/** Errors that a language raises by itself, and no assertion library does. */
const RUNTIME_ERROR = either(
  /^(\w+\.)*(TypeError|RangeError|(Key|Index|Value|ZeroDivision|Recursion|FileNotFound|JSONDecode)Error|StopIteration|ENOENT)\b/,
  /^java\.(lang|util|io|nio\.file)\.(?!Assertion)\w+(Exception|Error)\b|^Error: ENOENT/,
);
/** Parsers of JSON raise a SyntaxError too. */
const NOT_JSON = /^SyntaxError: .*\bJSON\b|^(\w+\.)*JSONDecodeError\b/;
/** A file, output, entry or event that was not there. No stand-in of JavaScript or Python is null, so none is the cause. */
const ABSENT_RESULT = either(
  NOT_JSON,
  /^(Error: )?ENOENT\b|^(FileNotFound|Key|Index|ZeroDivision)Error\b|^TypeError: Reduce of empty array/,
  /^TypeError: (Cannot (read|destructure) .*(undefined|null)|undefined is not iterable)|^(Type|Attribute)Error: .*'NoneType'/,
  /^AttributeError: '\w+' object has no attribute|Promise resolution is still pending/,
);
/** Jest refuses to order a stand-in, whatever it is compared with. */
const NOT_A_NUMBER = /Matcher error: received value must be a number[^\n]*\s+Received has type: +function/;
const ASSERTION = /^(\w+\.)*(Assertion\w*|ComparisonFailure|MultipleFailuresError|Failed)\b|^assert |^Error: expect\(/;

type Failure = NonNullable<TestResult['failure']>;

/** The error's own first lines, without the source code and values that runners print around it. */
function headlineOf({ type, message, detail }: Failure): string {
  const goOutput = detail.replace(/^\s*(===|---) .*\n?/gm, '');
  if (/^\s*(=== RUN|--- FAIL)/m.test(detail)) return /^panic: .*/m.exec(detail)?.[0] ?? goOutput.trim();
  // node:test wraps the error in one of its own.
  const cause = /^\s*cause: (\w*(?:Error|Exception))\b/m.exec(detail)?.[1];
  if (type === 'testCodeFailure') return cause ? `${cause}: ${message}` : message;
  if (type && !message.startsWith(type)) return `${type}: ${message}`;
  // jest-junit gives no message apart from the stack, whose line numbers differ from tree to tree.
  return (message || detail).replace(/\n +at .*/g, '');
}

export function failureKindOf(failure: Failure, isProductFile: (path: string) => boolean): FailureKind {
  const headline = headlineOf(failure);
  const [firstLine = ''] = headline.split('\n', 1);
  if (HOOK.test(firstLine) || thrownInHook(failure)) return 'hook';
  if (TIMEOUT.test(firstLine)) return 'timeout';
  if (ENVIRONMENT.test(headline)) return 'environment';
  // An assertion may report the crash that it caught, as `assert.throws` does.
  const quotesCrash = /TypeError|ReferenceError|NullPointer|not <null>|not to be nil/.test(headline);
  const crash = !ASSERTION.test(firstLine) ? firstLine : quotesCrash ? headline : '';
  if (NOT_JSON.test(crash) || NOT_A_NUMBER.test(failure.detail)) return 'thrown';
  if (NULL.test(crash) || (quotesCrash && NULL.test(headline))) return 'null';
  if (MISSING_NAME.test(crash)) return 'missing_name';
  // A Go test that printed nothing was ended by another, or only sums up its subtests.
  if (firstLine === '' && failure.detail.includes('=== RUN')) return 'hook';
  if (failure.type === 'subtestsFailed') return 'hook';
  const origin = originOf(failure);
  const thrown =
    failure.element === 'error' ||
    firstLine.startsWith('panic: ') ||
    RUNTIME_ERROR.test(firstLine) ||
    (origin && isProductFile(origin));
  return thrown ? 'thrown' : 'expectation';
}

/** Whether a test's own body ended on something that the code should have produced. */
export function missesResult(failure: Failure): boolean {
  const [firstLine = ''] = headlineOf(failure).split('\n', 1);
  return (
    ABSENT_RESULT.test(firstLine) &&
    !firstLine.includes('stand-in') &&
    !thrownInHook(failure) &&
    !/hookFailed|failed on /.test(firstLine)
  );
}

const thrownInHook = ({ detail }: Failure) =>
  /call(Suite)?Hook\b|_callCircusHook|invoke(Before|After)(Each|All)|Run(Befores|Afters)\.invokeMethod|\bin (setUp|tearDown)$/m.test(
    detail,
  );

/** The file in which the error was raised. */
function originOf({ detail }: Failure): string | undefined {
  const python = [...detail.matchAll(/^(\S+\.py):\d+: /gm)].at(-1);
  const own = detail.slice(Math.max(detail.search(/^\s*cause: /m), 0));
  return (python ?? /^\s*(?:at|❯) (?:.*[ (])?([^\s()]+?):\d+/m.exec(own))?.[1];
}

export function outcomeOf(test: TestResult | undefined, isProductFile: (path: string) => boolean): TestOutcome {
  if (!test) return 'absent';
  if (test.status !== 'failed') return test.status;
  return test.failure && failureKindOf(test.failure, isProductFile) === 'expectation' ? 'objected' : 'crashed';
}

export function summaryOf({ failure }: TestResult): string {
  if (!failure) return '';
  // For a file that does not load, pytest gives the cause only at the end of the traceback.
  const cause =
    failure.message === 'collection failure' ? failure.detail.match(/(?<=^E {3})\S.*/gm)?.at(-1) : undefined;
  const headline = cause ?? headlineOf(failure);
  // A Go package that does not build has only this word for a message.
  return abridge(headline === 'Failed' && failure.detail ? failure.detail : headline, 300);
}
