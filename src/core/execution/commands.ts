import { parse } from 'shell-quote';
import { sha256 } from '../hash.ts';

const BINDING = /^sha256:[0-9a-f]{64}$/;
const SUBSTITUTION_OR_CONTROL = /[$`]|[^\P{Cc}\t]/u;
const QUOTED_OR_ESCAPED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/g;

/** Stands for a command wherever its text may not be kept. A binding is its own binding. */
export const bindCommand = (command: string): string => (BINDING.test(command) ? command : `sha256:${sha256(command)}`);

/** The argument vector of a command that starts, word for word, with an allowed prefix. It must run with no shell. */
export function authorizeCommand(command: string, allowedPrefixes: readonly string[]): string[] | null {
  const words = wordsOf(command);
  if (!words) return null;
  const allowed = allowedPrefixes.some((prefix) => wordsOf(prefix)?.every((word, index) => word === words[index]));
  return allowed ? words : null;
}

/** Null when the command needs a shell to mean what it says. */
function wordsOf(command: string): string[] | null {
  const text = command.trim();
  if (SUBSTITUTION_OR_CONTROL.test(text)) return null;
  // What shell-quote would pass as plain text: an unclosed quote, a bracket glob, a brace or tilde expansion.
  if (/['"\\[{]|(^|\s)~/.test(text.replace(QUOTED_OR_ESCAPED, '_'))) return null;
  const words = parse(text);
  if (!words.every((word) => typeof word === 'string')) return null;
  const [program] = words;
  return program && !program.includes('=') ? words : null;
}
