import { groupBy } from '../core/collections.ts';
import type { Declaration } from './language.ts';
import { isFunction, type Located, type SourceFile } from './source-file.ts';
import { tokensOf } from './syntax.ts';

export interface Matches {
  /** What each declaration at head was at the base. One that is missing here is new. */
  origins: Map<Declaration, Located>;
  removed: Map<Declaration, Located>;
}

/** Share of token pairs that an edited function has in common with its old self, to count as renamed. */
const RENAME_LIKENESS = 0.6;
/** Likeness is measured pair by pair, so a file that was rewritten whole is not searched. */
const MAX_RENAME_PAIRS = 10_000;

/** Pairs the declarations of one language across the whole diff, surest evidence first. */
export function matchDeclarations(files: SourceFile[]): Matches {
  const locate = (side: 'before' | 'after') =>
    files.flatMap((file) => file[side].declarations.map((declaration) => ({ file, declaration })));
  const origins = new Map<Declaration, Located>();
  const olds = new Set(locate('before'));
  const news = new Set(locate('after'));

  function pair(now: Located, old: Located) {
    origins.set(now.declaration, old);
    news.delete(now);
    olds.delete(old);
  }

  function pairBy(keyOf: (located: Located) => string | null) {
    if (olds.size === 0 || news.size === 0) return;
    const waiting = groupBy(olds, keyOf);
    waiting.delete(null);
    if (waiting.size === 0) return;
    for (const now of news) {
      const old = waiting.get(keyOf(now))?.shift();
      if (old) pair(now, old);
    }
  }

  const place = ({ file, declaration }: Located) => `${file.path}\0${identity(declaration)}`;
  pairBy((it) => `${place(it)}\0${it.declaration.node.text()}`);
  pairBy((it) => `${place(it)}\0${parameterTypes(it)}`);
  pairBy(place);
  const owners = new Map<string, string>();
  for (const { now, old } of renamedTypes([...news], [...olds])) {
    if (!news.has(now) || !olds.has(old)) continue;
    pair(now, old);
    owners.set(old.declaration.name, now.declaration.name);
  }
  pairBy(({ declaration: { kind, owner, name } }) => {
    const current = owners.get(owner) ?? owner;
    return [...owners.values()].includes(current) ? `${kind}\0${current}\0${owners.get(name) ?? name}` : null;
  });
  // Moved, renamed or both, with the same code. Equal values are no sign of a rename.
  pairBy(({ declaration }) => (canMove(declaration) ? `${declaration.name}\0${code(declaration)}` : null));
  pairBy(({ declaration }) => (isFunction(declaration) ? code(declaration) : null));
  pairBy(({ declaration }) => (canMove(declaration) && declaration.name !== 'default' ? identity(declaration) : null));

  const functionsByFile = (all: Set<Located>) =>
    groupBy(
      [...all].filter(({ declaration }) => declaration.kind === 'function'),
      ({ file }) => file,
    );
  const added = functionsByFile(news);
  for (const [file, gone] of functionsByFile(olds)) {
    for (const { now, old } of alikePairs(added.get(file) ?? [], gone)) {
      if (news.has(now) && olds.has(old)) pair(now, old);
    }
  }
  return { origins, removed: new Map([...olds].map((old) => [old.declaration, old])) };
}

const canMove = ({ kind }: Declaration) => kind !== 'import';

const identity = ({ kind, owner, name }: Declaration) => `${kind}\0${owner}\0${name}`;

const parameterTypes = ({ file, declaration }: Located) =>
  isFunction(declaration) ? file.language.signature(declaration.node).parameters.map(({ type }) => type) : '';

const anonymousTokens = ({ node, name }: Declaration) => tokensOf(node).map((token) => (token === name ? '' : token));

const code = (declaration: Declaration) => anonymousTokens(declaration).join('\0');

/** A type that went, and a new one that has most of its members. */
function renamedTypes(added: Located[], gone: Located[]) {
  const typesIn = (all: Located[]) => {
    const byOwner = groupBy(all, ({ declaration }) => declaration.owner);
    return all
      .filter(({ declaration }) => declaration.kind === 'type' && byOwner.has(declaration.name))
      .map((located) => {
        const members = (byOwner.get(located.declaration.name) ?? []).map(({ declaration }) => declaration);
        return { located, members: members.filter(({ kind }) => kind !== 'constructor').map(({ name }) => name) };
      });
  };
  const [nows, olds] = [typesIn(added), typesIn(gone)];
  if (nows.length * olds.length > MAX_RENAME_PAIRS) return [];
  return olds.flatMap((old) =>
    nows
      .filter((now) => old.members.filter((name) => now.members.includes(name)).length > old.members.length / 2)
      .map((now) => ({ now: now.located, old: old.located })),
  );
}

function alikePairs(added: Located[], gone: Located[]) {
  if (added.length * gone.length > MAX_RENAME_PAIRS) return [];
  const withPairs = (located: Located) => {
    const tokens = anonymousTokens(located.declaration);
    return { located, pairs: new Set(tokens.map((token, index) => `${tokens[index - 1]}\0${token}`)) };
  };
  const olds = gone.map(withPairs);
  return added
    .map(withPairs)
    .flatMap((now) =>
      olds.map((old) => {
        const shared = [...now.pairs].filter((pair) => old.pairs.has(pair)).length;
        return { now: now.located, old: old.located, likeness: (2 * shared) / (now.pairs.size + old.pairs.size) };
      }),
    )
    .filter(({ now, old, likeness }) => likeness >= RENAME_LIKENESS && now.declaration.owner === old.declaration.owner)
    .sort((a, b) => b.likeness - a.likeness);
}
