import { sha256 } from '../hash.ts';

export interface Identity {
  category: string;
  kind?: string;
  scope: string[];
  title: string;
  /** Notes, sub-items and scenarios, in any order. */
  body: string[];
}

/** A text without what formatting changes: case, spacing, quotes, a closing stop, and the numbers in cross-references. */
export function fingerprint(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\b(n?fr|sc|ac|us|req)-\d+[a-z]?\b/g, '$1')
    .replace(/^\s*- /gm, '')
    .replace(/[\s`"'‘’“”]/g, '')
    .replace(/[‐-―]/g, '-')
    .replace(/[.;,:。]$/, '');
}

/** Hands out `OBL-` and ten digits. Texts that are the same, or that collide, are told apart by their order. */
export function idAllocator(): (identity: Identity) => string {
  const used = new Set<string>();
  const attempts = new Map<string, number>();
  return ({ category, kind, scope, title, body }) => {
    const parts = body.map(fingerprint).filter(Boolean).sort();
    const key = JSON.stringify([category, kind ?? '', scope.map(fingerprint), fingerprint(title), parts]);
    for (let attempt = attempts.get(key) ?? 0; ; attempt++) {
      const id = `OBL-${1e9 + (Number.parseInt(sha256(`${attempt}${key}`).slice(0, 12), 16) % 9e9)}`;
      if (used.has(id)) continue;
      used.add(id);
      attempts.set(key, attempt + 1);
      return id;
    }
  };
}
