import * as z from 'zod';
import { type Outline, outlinesOf } from '../src/cli/outline.ts';
import { createProgram } from '../src/cli/program.ts';
import { Config } from '../src/core/config/config.ts';
import { Audit } from '../src/core/coverage/audit.ts';
import { ChangeAudit } from '../src/core/coverage/change-audit.ts';
import { ExecutionPlan } from '../src/core/execution/schema.ts';
import { Plan } from '../src/core/plan/plan.ts';
import { SignOffs } from '../src/core/sign-offs/sign-offs.ts';
import { Manifest } from '../src/core/spec/manifest.ts';

const SCHEMAS: Record<string, [title: string, schema: z.ZodType]> = {
  config: ['surety.yaml', Config],
  'sign-offs': ['The sign-offs and links beside a spec', SignOffs],
  manifest: ['The obligations of a spec', Manifest],
  plan: ['plan.json', Plan],
  audit: ['coverage-audit.json', Audit],
  'change-audit': ['The audits of a change with no spec or several', ChangeAudit],
  'execution-plan': ['An execution plan, version 3', ExecutionPlan],
};

/** Of the file as it is written, before defaults are filled in. Draft 7 is the one that editors know best. */
function schemaText(title: string, schema: z.ZodType): string {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  return `${JSON.stringify({ $schema, title, ...rest }, null, 2)}\n`;
}

/** Padded as the formatter would pad it. */
function table(...rows: string[][]): string {
  const widths = [0, 1].map((column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]) => `| ${row.map((text, column) => text.padEnd(widths[column] ?? 0)).join(' | ')} |\n`;
  return rows
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map(line)
    .join('');
}

const LOADING = table(
  ['Shell', 'To complete commands and options, add to its start-up file'],
  ['bash', '`eval "$(surety completion bash)"`'],
  ['zsh', '`source <(surety completion zsh)`, after `compinit`'],
  ['fish', '`surety completion fish \\| source`'],
);

const cell = (text: string) => text.replace(/[|<*]/g, '\\$&');

function section({ path, description, arguments: given, options, commands }: Outline): string {
  const named = given.map((each) => {
    const name = `${each.name()}${each.variadic ? '...' : ''}`;
    return { ...each, flags: each.required ? `<${name}>` : `[${name}]`, mandatory: false };
  });
  const own = options.filter(({ long }) => long !== '--help' && long !== '--json');
  const rows = [...named, ...own].map(({ flags, description, argChoices, defaultValue, mandatory }) => {
    const choices = argChoices ? `: ${argChoices.map((choice) => `\`${choice}\``).join(', ')}` : '';
    const remark = mandatory ? ' (required)' : defaultValue === undefined ? '' : ` (default: ${defaultValue})`;
    return [`\`${flags.replaceAll('|', '\\|')}\``, `${cell(description)}${choices}${remark}`];
  });
  const usage = [path, ...named.map(({ flags }) => flags), ...(commands.length > 0 ? ['<command>'] : [])].join(' ');
  const takes = rows.length > 0 ? `\n${table(['Takes', 'Meaning'], ...rows)}` : '';
  const sentence = `${description.charAt(0).toUpperCase()}${cell(description.slice(1)).replace(/\.?$/, '.')}`;
  return `## ${path}\n\n\`${usage}\`\n\n${sentence}\n${takes}`;
}

const reference = () => `# Commands

<!-- Generated from src/cli by \`npm run generate\`. -->

Every command takes \`--help\`. \`--json\` prints one object on stdout; [Formats](formats.md) describes it, and the exit statuses.

${LOADING}
${outlinesOf(createProgram()).slice(1).map(section).join('\n')}`;

/** Text by path, for each committed file that is made from the source. */
export const generatedFiles = (): Record<string, string> => ({
  ...Object.fromEntries(
    Object.entries(SCHEMAS).map(([name, [title, schema]]) => [
      `schemas/${name}.schema.json`,
      schemaText(title, schema),
    ]),
  ),
  'docs/cli.md': reference(),
});
