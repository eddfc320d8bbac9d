import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { createScenario, SPEC, specOf } from '../support/scenario.ts';
import { SIGN_OFFS } from '../support/work.ts';
import { projectOfSize } from '../web/large.ts';
import { serveForTest } from '../web/serve-for-test.ts';
import { focused, MARKUP, overflows, section, sees, tabTo, useChromium } from './tab.ts';

const open = useChromium();

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

test('the page follows a run in another process, and stops, resumes and answers it', async () => {
  const project = createScenario({
    agent: async ({ stage, turn }) => {
      if (stage !== 'implement' || turn > 2) return;
      if (turn === 2) return { questions: ['Which currency?'] };
      console.log('Reading the spec');
      await new Promise((resolve) => setTimeout(resolve, 170_000));
    },
  });
  const ui = await serveForTest(project);
  const { page } = await open(ui.url);
  await sees(page, 'Nothing yet.');

  const run = project.start('run', SPEC);
  await section(page, 'Under way')
    .getByRole('link', { name: /pricing/ })
    .click();
  await section(page, 'Log').getByText('Reading the spec').waitFor();
  await press(page, 'Stop');
  await run.done;
  await press(page, 'Resume');
  await sees(page, 'Which currency?');
  await page.getByLabel('Your answer').fill('Euros');
  await press(page, 'Answer and resume');

  await page.getByRole('button', { name: 'Merge…' }).waitFor();
  expect(await section(page, 'Coverage by round').innerText()).toMatch(/Round 1\s+2 of 2/);
  expect(await section(page, 'Timeline').innerText()).toMatch(/Implement\s+asked.*Review\s+approved.*Required by/s);

  await ui.end();
  await sees(page, 'no longer live');
});

test('waiving, confirming, resuming and merging need only the keyboard', async () => {
  const project = createScenario({
    files: { [SPEC]: specOf(3) },
    agent: ({ stage, plan, build }) => {
      const later = { disposition: 'deferred', notes: 'later' };
      if (stage === 'plan') return { plan: plan({ entries: { 'FR-002': later, 'FR-003': later } }) };
      return stage === 'implement' ? (build(['FR-001']) ?? {}) : undefined;
    },
  });
  await project.feature('run', SPEC);
  const { page } = await open((await serveForTest(project)).url);
  const { keyboard } = page;
  async function choose(text: string) {
    await tabTo(page, text);
    await keyboard.press('Enter');
  }

  await choose('pricing');
  await choose('FR-001');
  await section(page, 'Diff').getByText('+exports.f1').waitFor();
  await keyboard.press('j');
  await choose('Waive…');
  await keyboard.type('Dropped, just kidding/k');
  await keyboard.press('Enter');
  await sees(page, 'FR-002 is waived: Dropped, just kidding/k');
  expect(project.read(SIGN_OFFS)).toContain('Dropped');

  await keyboard.press('Escape');
  await expect.poll(() => focused(page)).toMatch(/^FR-002 The pricing/);
  await choose('Confirm…');
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await sees(page, 'FR-003 is deferred: later');
  await choose('Resume now');

  await sees(page, 'Merge…');
  project.commit({}, 'Sign off');
  await choose('Merge…');
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await sees(page, /^merged$/);
  expect(project.git('log', '-1', '--format=%s', 'main')).toBe('Build pricing');
});

test('what a spec, a test or an agent says is only text, and fits a phone in light and dark', async () => {
  const long = `${MARKUP}${'x'.repeat(120)}`;
  const project = createScenario({
    files: { [SPEC]: specOf(1).replace('`f1`', `\`${long}\``) },
    data: long,
    agent: ({ stage, data, build, fs }) => {
      console.log(data);
      if (stage === 'review')
        return { findings: [{ title: data, detail: data, severity: 'low', blocks_approval: false }] };
      if (stage !== 'implement') return;
      build();
      const file = 'test/pricing.test.js';
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('gives its number', data));
      return {};
    },
  });
  await project.feature('run', SPEC);
  const { url } = await serveForTest(project);

  const backgrounds = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    const { page } = await open(url, { colorScheme, viewport: { width: 360, height: 700 } });
    async function shows(...titles: string[]) {
      for (const title of titles) await section(page, title).getByText(MARKUP).first().waitFor();
      expect([await page.locator('img').count(), await overflows(page)]).toEqual([0, false]);
    }
    await section(page, 'Ready to merge').waitFor();
    await shows();
    await page.getByRole('link', { name: /pricing/ }).click();
    await shows('Obligations', 'Findings', 'Log');
    await page.getByRole('link', { name: /FR-001/ }).click();
    await shows('Spec', 'Tests and proof runs', 'Diff');
    backgrounds.push(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor));
  }
  expect(backgrounds).toEqual(['rgb(247, 247, 245)', 'rgb(17, 19, 22)']);
});

test('among 1,000 features and 1,000 obligations, few are drawn and any can be found', async () => {
  const { page } = await open((await serveForTest(await projectOfSize(1000, 1000))).url);
  const [features, obligations] = [page.locator('.features a'), page.locator('.matrix tbody tr')];
  await sees(page, '1000 features');
  expect(await features.count()).toBe(50);
  await page.keyboard.press('/');
  await page.keyboard.type('pric');
  await expect.poll(() => features.count()).toBe(1);
  await features.click();

  await expect.poll(() => obligations.count()).toBe(50);
  await page.getByRole('button', { name: /Show more/ }).click();
  await expect.poll(() => obligations.count()).toBe(250);
  await page.getByLabel('Filter obligations').fill('fr-777');
  await expect.poll(() => obligations.allInnerTexts()).toEqual([expect.stringContaining('return 777')]);
  await page.getByLabel('Filter obligations').clear();
  await page.getByRole('button', { name: /Needs attention/ }).click();
  await expect.poll(() => obligations.allInnerTexts()).toEqual([expect.stringMatching(/^FR-1000.*open$/s)]);
});
