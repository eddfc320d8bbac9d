import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readJson } from '../../core/read-document.ts';
import { readText, writeAtomically } from '../../store/files.ts';

/** One person's settings for one project, since the hook names this machine's paths. */
export const SETTINGS_FILE = '.claude/settings.local.json';

/** Ends the command, and tells Surety's hook from the user's own. */
const SIGNATURE = ' # surety stop hook';
/** Claude Code's default of ten minutes is less than one check may take. */
const TIMEOUT_SECONDS = 3600;

const Group = z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })).optional() });
type Group = z.infer<typeof Group>;
const Settings = z.looseObject({ hooks: z.looseObject({ Stop: z.array(Group).optional() }).optional() });
type Settings = z.infer<typeof Settings>;

const isOurs = ({ command }: { command?: string }) => command?.endsWith(SIGNATURE) ?? false;

/** Makes `command` Surety's one Stop hook, or with null takes it out. Returns whether the file changed. */
export function setStopHook(root: string, command: string | null): boolean {
  const file = join(root, SETTINGS_FILE);
  const text = readText(file)?.trim() || '{}';
  readJson(Settings, { path: SETTINGS_FILE, text, errorCode: 'SETTINGS_INVALID' });
  // The schema's own output would put the user's keys in another order.
  const before: Settings = JSON.parse(text);
  const groups = before.hooks?.Stop ?? [];
  if (command === null && !groups.some(({ hooks }) => hooks?.some(isOurs))) return false;

  const Stop = groups.flatMap(withoutOurs);
  if (command !== null)
    Stop.push({ hooks: [{ type: 'command', command: command + SIGNATURE, timeout: TIMEOUT_SECONDS }] });
  const after = unlessEmpty({ ...before, hooks: unlessEmpty({ ...before.hooks, Stop: unlessEmpty(Stop) }) });
  if (JSON.stringify(after) === JSON.stringify(before)) return false;

  const json = `${JSON.stringify(after ?? {}, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
  if (!existsSync(file)) writeAtomically(file, json);
  else if (!after && realpathSync(file) === file) rmSync(file);
  // In place, because the file may be a link to the user's dotfiles, or be private for the keys in it.
  else writeFileSync(file, json);
  return true;
}

function withoutOurs(group: Group): Group[] {
  if (!group.hooks?.some(isOurs)) return [group];
  const hooks = group.hooks.filter((hook) => !isOurs(hook));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

const unlessEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.values(value).some((inner) => inner !== undefined) ? value : undefined;
