import { expect, test } from 'vitest';
import type { Kit } from '../../bench/catch/kits/kit.ts';
import { auditOf, missesOf, setUp } from '../../bench/catch/play.ts';
import { isInstalled, rowsOf } from '../../bench/catch/table.ts';

/** The rows in which a language's runner, report or compiler matters most. `npm run bench:catch` plays them all. */
export const SAMPLE = new RegExp(
  [
    'chains calls on a factory',
    'tests old behaviour through',
    'a skipped test',
    'under cover of a rename',
    'an old test deselected$',
    'a parameterised test',
    'a right answer of false',
    'the second of two pull requests',
    'panics',
    'but not that it has any',
    'an updated snapshot',
  ].join('|'),
);

export function playRows(kit: Kit, selected = /./) {
  if (!isInstalled(kit)) {
    console.warn(`Skipped the ${kit.name} proof suite, since \`${kit.probe}\` fails.`);
    test.skip(`${kit.name} is not installed`);
    return;
  }
  for (const row of rowsOf(kit).filter(({ name }) => selected.test(name))) {
    test.concurrent(`${kit.name} ${row.mustBlock ? 'blocks' : 'passes'}: ${row.name}`, async () => {
      const project = setUp(row);
      const { blocked, audit } = await auditOf(project, row, 'proof');
      expect(missesOf(row, blocked, audit)).toEqual([]);
      project.remove();
    });
  }
}
