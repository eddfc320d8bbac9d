import { styleText } from 'node:util';
import type { Answer } from '../core/answer.ts';
import { findingLines, page } from '../report/text/layout.ts';
import { explainFailure } from '../runtime/failure.ts';

const MARK_COLOURS = { '✗': 'red', '✓': 'green', '!': 'yellow', '?': 'yellow', '·': 'gray' } as const;

function write(stream: NodeJS.WriteStream, text: string): void {
  const paint = (_: string, space: string, mark: keyof typeof MARK_COLOURS) =>
    space + styleText(MARK_COLOURS[mark], mark);
  const coloured = stream.isTTY && stream.hasColors();
  stream.write(
    coloured ? text.replace(/^( *)([✗✓!?·])(?= )/gm, paint).replace(/^Next:/gm, styleText('bold', 'Next:')) : text,
  );
}

const printJson = (value: unknown) => process.stdout.write(`${JSON.stringify(value)}\n`);

/** Prints an operation's answer, as JSON or as text, and sets the exit status. */
export function printAnswer<Data>(
  answer: Answer<Data>,
  json: boolean | undefined,
  textOf: (data: Data) => string,
): void {
  if (json) printJson(answer);
  else write(process.stdout, textOf(answer.data));
  process.exitCode = answer.ok ? 0 : 1;
}

export function printFailure(error: unknown, json: boolean): void {
  const { body, exitStatus } = explainFailure(error);
  process.exitCode = exitStatus;
  if (json) {
    printJson({ ok: false, error: body });
    return;
  }
  const unsaid = body.findings.filter(({ message }) => !body.message.includes(message)).slice(0, 25);
  const next = body.suggested_next_actions.map((action) => `${action.startsWith('Or ') ? '     ' : 'Next:'} ${action}`);
  write(process.stderr, page(`surety: ${body.message}`, unsaid.flatMap(findingLines), next));
}

/** A line of progress. It goes to stderr, so that stdout stays one answer. */
export const printProgress = (line: string): void => write(process.stderr, page(line));
