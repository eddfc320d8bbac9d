import sax from 'sax';
import type { TestResult } from '../../core/proof/test-result.ts';

/** A `<testcase>` as it was written, before any runner's habits are undone. */
export interface RawCase extends Omit<TestResult, 'file'> {
  /** Its own `file` attribute, or its nearest suite's. */
  file: string | null;
  /** The name of `<testsuites>`, by which some runners sign their reports. */
  producer: string;
}

const LONGEST_DETAIL = 16_000;
const RETRIED = ['flakyFailure', 'flakyError'];
const NOT_RUN = /^(skipped|disabled|notrun|pending|todo)$/i;

/** Keeps both ends, since Python puts the cause last, and the others first. */
export function clipDetail(detail: string): string {
  const half = LONGEST_DETAIL / 2;
  return detail.length > LONGEST_DETAIL ? `${detail.slice(0, half)}\n…\n${detail.slice(-half)}` : detail;
}

/** Reads a report as it streams in. Returns null for one that is cut off, or is not XML. */
export async function parseJunit(chunks: AsyncIterable<string> | Iterable<string>): Promise<RawCase[] | null> {
  const parser = sax.parser(true);
  const cases: RawCase[] = [];
  const suites: Record<string, string>[] = [];
  let current: RawCase | null = null;
  let failure: TestResult['failure'];
  let producer = '';
  let depth = 0;
  let roots = 0;
  let broken = false;

  parser.onerror = ({ message }) => {
    // Runners write control characters and bare ampersands that XML forbids. Only a broken structure matters.
    broken ||= /close tag|closing tag|Unclosed root|Unexpected end/i.test(message);
    parser.resume();
  };
  parser.onopentag = ({ name: tag, attributes }) => {
    const { name = '', classname = '', type = '', message = '', time, ...rest } = attributes as Record<string, string>;
    if (depth++ === 0) roots++;
    if (tag === 'testsuites') producer = name;
    else if (tag === 'testsuite') suites.push({ ...rest, name });
    else if (tag === 'testcase') {
      const seconds = Number.parseFloat(time?.replaceAll(',', '') ?? '');
      current = {
        name,
        suites: suites.map((suite) => suite.name ?? ''),
        className: classname,
        file: rest.file ?? suites.findLast((suite) => suite.file)?.file ?? null,
        status: NOT_RUN.test(rest.status ?? '') ? 'skipped' : 'passed',
        seconds: Number.isNaN(seconds) ? null : seconds,
        producer,
      };
      cases.push(current);
    } else if (!current) return;
    else if (RETRIED.includes(tag)) current.flaky = true;
    else if (tag === 'skipped' && (type === 'todo' || current.status !== 'failed')) {
      current.status = 'skipped';
      delete current.failure;
    } else if ((tag === 'failure' || tag === 'error') && current.status === 'passed') {
      failure = { element: tag, type, message: message.slice(0, LONGEST_DETAIL), detail: '' };
      Object.assign(current, { status: 'failed', failure });
    }
  };
  parser.ontext = parser.oncdata = (text) => {
    if (failure) failure.detail = clipDetail(failure.detail + text);
  };
  parser.onclosetag = (tag) => {
    depth--;
    if (tag === 'testsuite') suites.pop();
    else if (tag === 'testcase') current = null;
    else if (tag === 'failure' || tag === 'error') failure = undefined;
  };

  // sax refuses an attribute that is longer than its buffer, and a failure's message can be.
  Object.assign(sax, { MAX_BUFFER_LENGTH: Number.POSITIVE_INFINITY });
  Object.assign(parser, { bufferCheckPosition: Number.POSITIVE_INFINITY });
  for await (const chunk of chunks) parser.write(chunk);
  return broken || depth !== 0 || roots === 0 ? null : cases;
}
