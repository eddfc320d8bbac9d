import { unique } from '../collections.ts';
import { sha256 } from '../hash.ts';
import { filesOf, type Plan, testPathsOf } from './plan.ts';

function contractsOf({ contracts = [] }: Plan): string[] {
  const names = Array.isArray(contracts)
    ? contracts
    : Object.keys(contracts).filter((key) => contracts[key] !== 'none');
  return names.map((name) => name.trim().toLowerCase()).filter((name) => name && name !== 'none');
}

/** A short hash of each file and contract that a plan changes. Two plans overlap when they share one. */
export function claimsOf(plan: Plan): string[] {
  const things = [...filesOf(plan), ...testPathsOf(plan), ...contractsOf(plan).map((name) => `/contract/${name}`)];
  return unique(things).map((thing) => sha256(thing).slice(0, 12));
}
