import { unique } from '../collections.ts';
import { sha256 } from '../hash.ts';
import type { SignOffs } from './sign-offs.ts';

const mark = (section: string, key: string, value: unknown) => sha256(JSON.stringify([section, key, value]));

/** One mark for each thing that only a person may say. A machine keeps the marks of those that were made on it. */
export function marksOf({ kinds, waivers, only, accepted }: SignOffs): string[] {
  return [
    ...Object.entries(kinds).map(([key, value]) => mark('kinds', key, value)),
    ...Object.entries(waivers).map(([key, value]) => mark('waivers', key, value)),
    ...(only ? [mark('only', '', only)] : []),
    ...(accepted ? [mark('accepted', '', accepted)] : []),
  ];
}

/** The base's sign-offs, with those of the change that were made on this machine. Links need no trust. */
export function trustedSignOffs(base: SignOffs, change: SignOffs, madeHere: ReadonlySet<string>) {
  const trusted = new Set([...madeHere, ...marksOf(base)]);
  const ignored: string[] = [];
  const isTrusted = (section: string, key: string, value: unknown) => {
    if (trusted.has(mark(section, key, value))) return true;
    ignored.push(key ? `${section}.${key}` : section);
    return false;
  };
  const keep = <Value>(section: string, entries: Record<string, Value>) =>
    Object.fromEntries(Object.entries(entries).filter(([key, value]) => isTrusted(section, key, value)));

  const links = { ...base.links };
  for (const [key, tests] of Object.entries(change.links)) links[key] = unique([...(links[key] ?? []), ...tests]);
  const signOffs: SignOffs = {
    links,
    kinds: { ...base.kinds, ...keep('kinds', change.kinds) },
    waivers: { ...base.waivers, ...keep('waivers', change.waivers) },
    // Anyone may widen the scope. Otherwise a second delivery would be judged on the first one's obligations.
    only: change.only && (isTrusted('only', '', change.only) ? change.only : base.only?.concat(change.only)),
    accepted: change.accepted && isTrusted('accepted', '', change.accepted) ? change.accepted : base.accepted,
  };
  return { signOffs, ignored };
}
