import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, TEST, workOn } from '../support/work.ts';
import { MARKUP, overflows, section, sees, useChromium } from './tab.ts';

const open = useChromium();

let url: string;
beforeAll(async () => {
  const project = createBranch({
    files: { [SPEC]: specOf(120).replace('`f1`', `\`${MARKUP}\``) },
    policy: { evidence: 'proof' },
  });
  const work = workOn(1, 2);
  project.commit({ ...work, [TEST]: `${work[TEST]?.replace('gives its number', MARKUP)}// \u202e\n` });
  const { stdout } = await project.surety('audit', SPEC, '--format', 'html');
  writeFileSync(join(project.top, 'report.html'), stdout);
  url = pathToFileURL(join(project.top, 'report.html')).href;
});

test('the report opens an obligation beside its diff and proof runs, offline and with no request', async () => {
  const { page, requests } = await open(url, { offline: true, viewport: { width: 360, height: 700 } });
  await sees(page, '2 proven, 118 open');
  await page.getByRole('link', { name: /FR-001/ }).click();

  for (const title of ['Spec', 'Diff']) expect(await section(page, title).innerText()).toContain(MARKUP);
  expect(await section(page, 'Diff').innerText()).toContain('// <U+202E>');
  expect(await section(page, 'Tests and proof runs').innerText()).toMatch(/Head\s+passed.*Hollow\s+objected/s);
  expect([await page.locator('img').count(), await overflows(page)]).toEqual([0, false]);

  await page.keyboard.press('Escape');
  await page.getByLabel('Filter obligations').fill('proven');
  await expect.poll(() => page.locator('.matrix tbody tr').count()).toBe(2);
  expect(await page.getByRole('button', { name: /Waive|Merge|Resume/ }).count()).toBe(0);
  expect(requests).toEqual([url]);
});

test('where scripts are forbidden, the verdict and the whole matrix still show', async () => {
  const { page } = await open(url, { javaScriptEnabled: false });
  await sees(page, 'not verified');
  const rows = await page.locator('.matrix tbody tr').allInnerTexts();
  expect([rows.length, rows[0].includes(MARKUP), await page.locator('img').count()]).toEqual([120, true, 0]);
});
