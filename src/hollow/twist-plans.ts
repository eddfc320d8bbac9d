import type { Change } from './change.ts';
import type { Restoration } from './restore.ts';
import type { FilePlan } from './rewrite.ts';
import { namesIn, tokensOf } from './syntax.ts';

/**
 * What the twist tree restores. Old behaviour that now goes through a new function must not turn wrong with it, or a
 * test of that behaviour would count as proof. But new functions really run there, so they keep the fields and entries
 * that were added for them.
 */
export function plansForTwist(plans: FilePlan[], change: Change): FilePlan[] {
  const added = plans.flatMap((plan) => plan.added);
  const newNames = new Set(added.map(({ name }) => name));
  const newFunctions = new Set(added.filter(({ kind }) => kind === 'function').map(({ name }) => name));
  const isEntangled = added.length > 0 && plans.some(({ restored }) => restored.some((it) => mentions(it, newNames)));
  const onlyGrew = ({ declaration }: Restoration) => {
    const old = change.origins.get(declaration)?.declaration;
    return declaration.kind !== 'function' && old && isSubsequence(tokensOf(old.node), tokensOf(declaration.node));
  };
  return plans.map((plan) => ({
    ...plan,
    restored: isEntangled ? plan.restored.filter((it) => mentions(it, newFunctions) || !onlyGrew(it)) : [],
  }));
}

const mentions = ({ declaration }: Restoration, names: Set<string>) =>
  [...namesIn(declaration.whole)].some((name) => name !== declaration.name && names.has(name));

const isSubsequence = (part: string[], all: string[]) =>
  all.reduce((found, token) => (token === part[found] ? found + 1 : found), 0) === part.length;
