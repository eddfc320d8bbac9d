import * as z from 'zod';
import { parseIfValid } from '../../core/parse-if-valid.ts';
import { clipDetail, type RawCase } from './junit.ts';

/** A line of `go test -json`. What the compiler prints has an `ImportPath` in place of a `Package`. */
const GoEvent = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  ImportPath: z.string().optional(),
  FailedBuild: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().optional(),
  Elapsed: z.number().optional(),
});
type GoEvent = z.infer<typeof GoEvent>;

interface OpenPackage {
  /** What each test that has not ended has printed. */
  running: Map<string, string>;
  output: string;
  hasFailure: boolean;
}

const STATUS = new Map<string, RawCase['status']>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

/** Reads `go test -json` into the cases that gotestsum would write. Returns null if it is cut off, or is anything else. */
export function parseGoJson(text: string): RawCase[] | null {
  const cases: RawCase[] = [];
  const open = new Map<string, OpenPackage>();
  const builds = new Map<string, string>();
  let packages = 0;

  for (const line of text.split('\n').filter(Boolean)) {
    const event = eventOf(line);
    if (!event) return null;
    const { Action, Package: path, ImportPath = '', FailedBuild = '', Test, Output = '', Elapsed = null } = event;
    if (!path) {
      builds.set(ImportPath, clipDetail((builds.get(ImportPath) ?? '') + Output));
      continue;
    }
    const state = open.get(path) ?? { running: new Map<string, string>(), output: '', hasFailure: false };
    open.set(path, state);
    const end = (name: string, status: RawCase['status'], detail: string) => {
      state.running.delete(name);
      state.hasFailure ||= status === 'failed';
      cases.push({
        name,
        suites: [path],
        className: path,
        file: null,
        status,
        ...(status === 'failed' && { failure: { element: 'failure', type: '', message: 'Failed', detail } }),
        seconds: Elapsed,
        producer: '',
      });
    };

    const status = STATUS.get(Action);
    const printed = Test ? state.running.get(Test) : undefined;
    if (Test && status) end(Test, status, printed ?? '');
    else if (Test && (Action === 'run' || printed !== undefined)) {
      state.running.set(Test, clipDetail((printed ?? '') + Output));
    } else if (!status) state.output = clipDetail(state.output + Output);
    else {
      // A panic, a timeout or an exit ends the package, and its tests get no result of their own.
      for (const [name, output] of state.running) end(name, status === 'failed' ? 'failed' : 'skipped', output);
      if (status === 'failed' && !state.hasFailure)
        end('TestMain', status, (builds.get(FailedBuild) ?? '') + state.output);
      open.delete(path);
      packages++;
    }
  }
  return packages > 0 && open.size === 0 ? cases : null;
}

function eventOf(line: string): GoEvent | null {
  // Before Go 1.24, a package that does not build gets a line of plain text.
  const unbuilt = /^FAIL\s+(\S+) \[\w+ failed\]/.exec(line)?.[1];
  if (unbuilt) return { Action: 'fail', Package: unbuilt };
  return parseIfValid(GoEvent, line) ?? null;
}
