import type { Finding } from '../finding.ts';
import { idsOf, type Manifest } from '../spec/manifest.ts';
import type { Kind } from './kind.ts';
import { obligationFinder, partsOf, suggestion } from './select.ts';
import type { SignOffs, Waiver } from './sign-offs.ts';

/** Sign-offs by obligation id. */
export interface ResolvedSignOffs {
  links: Map<string, string[]>;
  kinds: Map<string, Kind>;
  /** Waivers of findings are here too, by the finding's id. */
  waivers: Map<string, Waiver>;
  /** Outside this delivery's scope. */
  remaining: Set<string>;
  findings: Finding[];
}

export const isFindingId = (name: string): boolean => /^(FND-[0-9a-f]+|REV-\d+)$/i.test(name);

export function resolveSignOffs(signOffs: SignOffs, manifest: Manifest): ResolvedSignOffs {
  const find = obligationFinder(manifest.obligations);
  const resolved: ResolvedSignOffs = {
    links: new Map(),
    kinds: new Map(),
    waivers: new Map(),
    remaining: new Set(),
    findings: [],
  };

  function idsFor(section: keyof SignOffs, key: string, recordedId?: string): string[] {
    const found = partsOf(recordedId ?? key, find).map(find);
    if (found.length > 0 && found.every(({ length }) => length > 0)) return idsOf(found.flat());
    const hint = section === 'only' ? suggestion(manifest.obligations, key) : '';
    resolved.findings.push({
      code: recordedId ? 'SIGN_OFF_LAPSED' : 'SIGN_OFF_UNMATCHED',
      // A slip in the scope would quietly leave work out of it.
      severity: section === 'only' ? 'blocking' : 'note',
      message: recordedId
        ? `The sign-off on ${key} under "${section}" has lapsed, because the requirement's text changed.`
        : `"${key}" under "${section}" in the sign-off file names no obligation.${hint}`,
      subject: `${section}.${key}`,
      next_step: recordedId ? undefined : 'Correct it in the sign-off file.',
      requires_human: true,
    });
    return [];
  }

  for (const [key, tests] of Object.entries(signOffs.links)) {
    for (const id of idsFor('links', key)) resolved.links.set(id, [...(resolved.links.get(id) ?? []), ...tests]);
  }
  for (const [key, { kind, obligation_id }] of Object.entries(signOffs.kinds)) {
    for (const id of idsFor('kinds', key, obligation_id)) resolved.kinds.set(id, kind);
  }
  for (const [key, waiver] of Object.entries(signOffs.waivers)) {
    const ids = isFindingId(key) ? [key.toUpperCase()] : idsFor('waivers', key, waiver.obligation_id);
    for (const id of ids) resolved.waivers.set(id, waiver);
  }
  if (signOffs.only?.length) {
    const scope = new Set(signOffs.only.flatMap((key) => idsFor('only', key)));
    for (const { obligation_id } of manifest.obligations) {
      if (!scope.has(obligation_id)) resolved.remaining.add(obligation_id);
    }
  }
  return resolved;
}

export const excusedBy = ({ waivers, remaining }: ResolvedSignOffs): Set<string> =>
  new Set([...waivers.keys(), ...remaining]);

export function waivedReviewFindings({ waivers }: SignOffs): { id: string; cycle?: string }[] {
  return Object.entries(waivers).flatMap(([key, { cycle }]) =>
    /^REV-/i.test(key) ? { id: key.toUpperCase(), cycle } : [],
  );
}
