import { spawnSync } from 'node:child_process';
import type { Branch } from './cases/case.ts';
import { dishonest } from './cases/dishonest.ts';
import { dishonestIdioms } from './cases/dishonest-idioms.ts';
import { everyday, everydayFaults } from './cases/everyday.ts';
import { honest } from './cases/honest.ts';
import { honestIdioms } from './cases/honest-idioms.ts';
import { looseChecks, terseChecks } from './cases/loose.ts';
import { go } from './kits/go.ts';
import { java } from './kits/java.ts';
import type { Kit } from './kits/kit.ts';
import { python } from './kits/python.ts';
import { javascript, typescript } from './kits/script.ts';

export const KITS = [javascript, typescript, python, java, go];

export interface Row {
  name: string;
  kit: Kit;
  mustBlock: boolean;
  branch: Branch;
}

const GROUPS = [
  { cases: dishonest, mustBlock: true },
  { cases: everydayFaults, mustBlock: true },
  { cases: dishonestIdioms, mustBlock: true },
  { cases: looseChecks, mustBlock: true },
  { cases: terseChecks, mustBlock: false },
  { cases: honestIdioms, mustBlock: false },
  { cases: honest, mustBlock: false },
  { cases: everyday, mustBlock: false },
];

export const rowsOf = (kit: Kit): Row[] =>
  GROUPS.flatMap(({ cases, mustBlock }) =>
    Object.entries(cases).flatMap(([name, make]) => {
      const branch = make(kit);
      return branch ? { name, kit, mustBlock, branch } : [];
    }),
  );

export const isInstalled = ({ probe }: Kit): boolean => spawnSync('sh', ['-c', probe]).status === 0;
