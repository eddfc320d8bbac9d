import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from './package-root.ts';

/** A prompt with each `{{name}}` filled in. The values are not searched for names of their own. */
export function promptText(name: string, values: Record<string, string> = {}): string {
  const template = readFileSync(join(packageRoot(), 'prompts', `${name}.md`), 'utf8');
  return template.trim().replace(/\{\{(\w+)\}\}/g, (placeholder, key) => values[key] ?? placeholder);
}

/** Text in a fence that nothing inside it can close. */
export function fenced(text: string, language = 'text'): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trim()}\n${fence}`;
}
