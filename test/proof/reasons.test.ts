import { expect, onTestFinished, test } from 'vitest';
import { type Branch, DISCOUNT, doubles, feature } from '../../bench/catch/cases/case.ts';
import { javascript as kit } from '../../bench/catch/kits/script.ts';
import { auditOf, setUp } from '../../bench/catch/play.ts';

async function secondEntryOf(branch: Branch) {
  const row = { name: '', kit, branch, mustBlock: false };
  const project = setUp(row);
  onTestFinished(project.remove);
  return (await auditOf(project, row, 'proof')).audit.entries[1];
}

test('a test that reads what new code wrote, and compares something else, is no proof', async () => {
  const writes = "import fs from 'node:fs';\nexport function discount() {\n  fs.writeFileSync('points.txt', '');\n}";
  const body = "$discount(4);\nfs.readFileSync('points.txt');\nassert.equal($total(1), 2);";
  const change = feature(kit, [writes], [doubles(kit, { body })], { prelude: "import fs from 'node:fs';" });
  expect(await secondEntryOf({ change })).toMatchObject({ proof: 'depends', reason: expect.stringMatching(/ENOENT/) });
});

test('code in a file that is named like a lock file is proven', async () => {
  const change = {
    ...feature(kit, [], []),
    ...kit.source('file-lock', [DISCOUNT]),
    ...kit.tests('file-lock', [doubles(kit)]),
  };
  expect(await secondEntryOf({ change })).toMatchObject({ proof: 'proven' });
});

test('with nothing built, a skipped test is still named', async () => {
  const skipped = doubles(kit, { name: 'pricing FR-002 doubles', mark: 'skip' });
  const entry = await secondEntryOf({ change: feature(kit, undefined, [skipped]), args: ['--base', 'HEAD'] });
  expect(entry.reason).toMatch(/^Nothing in the change implements it\. .* is skipped/);
});

test('an assertion that an empty result never reaches is no proof', async () => {
  const body = 'const points = $discount(4);\nif (points.length > 0) assert.equal(points[0], 8);';
  const change = feature(kit, [{ name: 'discount', returns: '[]' }], [doubles(kit, { body })]);
  expect(await secondEntryOf({ change })).toMatchObject({
    proof: 'depends',
    reason: expect.stringMatching(/never enter/),
  });
});

test('a test that a call is not made is told how to show it', async () => {
  const source = 'export function discount(n, send) {\n  if (n > 4) send(n);\n}';
  const body = 'const send = mock.fn();\n$discount(4, send);\nassert.equal(send.mock.callCount(), 0);';
  const change = feature(kit, [source], [doubles(kit, { body })], { prelude: "import { mock } from 'node:test';" });
  expect(await secondEntryOf({ change })).toMatchObject({
    proof: 'unaffected',
    next_step: expect.stringMatching(/preserve/),
  });
});
