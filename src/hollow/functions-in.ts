import type { FunctionNames } from '../core/proof/function-names.ts';
import type { Declaration, Language } from './language.ts';
import type { FilePlan } from './rewrite.ts';
import { isFunction } from './source-file.ts';
import { hasFixedKeys, isCanned } from './written-in.ts';

type Selection = (plan: FilePlan) => Declaration[];
type Condition = (declaration: Declaration, language: Language) => boolean;

export function functionsIn(plans: FilePlan[]): FunctionNames {
  const named = (pick: Selection, holds: Condition = () => true) => {
    const matching = plans.flatMap((plan) =>
      pick(plan).filter((it) => isFunction(it) && holds(it, plan.file.language)),
    );
    return new Set(matching.map(({ name }) => name));
  };
  // A test is matched to a function by name, so what is said of a name must hold for each function that has it.
  const always = (pick: Selection, holds: Condition) => {
    const others = named(pick, (it, language) => !holds(it, language));
    return new Set([...named(pick)].filter((name) => !others.has(name)));
  };
  const added: Selection = (plan) => plan.added;
  const restored: Selection = (plan) => plan.restored.map(({ declaration }) => declaration);
  return {
    added: named(added),
    restored: named(restored),
    stubs: named((plan) => plan.stubs),
    canned: always((plan) => [...added(plan), ...restored(plan)], isCanned),
    fixedKeys: always(added, hasFixedKeys),
  };
}
