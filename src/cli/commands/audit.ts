import { fstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { SuretyError } from '../../core/errors.ts';
import type { ChangeAuditOptions } from '../../runtime/operations/audit.ts';
import { BASE_OPTION, command, type Json, ONLY_OPTION } from '../command.ts';
import { FORMATS, type Format } from '../formats.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printFailure, printProgress } from '../output.ts';

type Output = { format: Format; file: string };
type Options = Json & ChangeAuditOptions & { format?: Format; output?: Output[] };

const NAMES = Object.keys(FORMATS) as Format[];

function addOutput(value: string, earlier: Output[] = []): Output[] {
  const [, name, file] = /^([^=]+)=(.+)$/s.exec(value) ?? [];
  const format = NAMES.find((each) => each === name);
  if (!format || !file) throw new InvalidArgumentError(`Expected format=file, with one of ${NAMES.join(', ')}.`);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new InvalidArgumentError(`${file} is a folder.`);
  return [...earlier, { format, file }];
}

/** Tells the files that this command writes to, redirected stdout and stderr among them. */
function reportTest(outputs: Output[]): ((file: string) => boolean) | undefined {
  const statOf = (file: string) => statSync(file, { throwIfNoEntry: false });
  const own = [fstatSync(1), fstatSync(2), ...outputs.map(({ file }) => statOf(file))].filter((stat) => stat?.isFile());
  if (own.length === 0) return undefined;
  return (file) => {
    const stat = statOf(file);
    return own.some((each) => each?.ino === stat?.ino && each?.dev === stat?.dev);
  };
}

async function report({ json, format = json ? 'json' : 'text', output = [], ...options }: Options): Promise<void> {
  if (json && format !== 'json') {
    throw new SuretyError('USAGE', `--json and --format ${format} both ask for stdout.`, {
      next: `Write the report to a file: --output ${format}=<file>`,
    });
  }
  const { auditChange } = await import('../../runtime/operations/audit.ts');
  const watch = { signal: interruption(), onProgress: printProgress };
  const result = await auditChange({ ...options, ...watch, isReport: reportTest(output) });
  for (const { format, file } of output) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, await FORMATS[format](result));
  }
  const text = await FORMATS[format](result);
  if (format === 'text') return printAnswer(result, false, () => text);
  process.stdout.write(text);
  process.exitCode = result.ok ? 0 : 1;
}

export const auditCommand = command('audit', 'judge the working tree against a spec, with no model')
  .argument('[spec]', "a spec, or a feature's folder (default: found from the branch, commits, files and tests)")
  .option(...BASE_OPTION)
  .option('--plan <file>', 'a plan.json to judge it by')
  .option(...ONLY_OPTION)
  .option('--config <file>', "a config to use in place of the base's surety.yaml")
  .option('--trust-sign-offs', 'count sign-offs that arrive with the change')
  .option('--require-spec', 'block when no spec is found for the change')
  .addOption(new Option('--format <format>', 'what to print on stdout').choices(NAMES))
  .option('--output <format=file>', 'also write this format to a file; may be repeated', addOutput)
  .action((spec: string | undefined, options: Options) =>
    report({ ...options, spec }).catch((error) => printFailure(error, options.json || options.format === 'json')),
  );
