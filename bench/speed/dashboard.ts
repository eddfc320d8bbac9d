import { launchChromium } from '../../test/browser/chromium.ts';
import { projectOfSize } from '../../test/web/large.ts';
import { serve } from '../../test/web/serve.ts';
import { median, ms } from './measure.ts';

const ROUNDS = 7;

async function medianOf(measure: () => Promise<number>): Promise<string> {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await measure());
  return ms(median(samples));
}

/** The API, and Chromium from navigation to the frame that shows the rows. Needs chromium on the PATH. */
export async function benchDashboard() {
  const browser = await launchChromium();
  const rows: Record<string, Record<string, string>> = {};
  try {
    for (const size of [10, 1000]) {
      const ui = await serve(await projectOfSize(size, size));
      const answerTo = (path: string) => async () => {
        const start = performance.now();
        const { error } = await ui.call(path);
        if (error) throw new Error(error.message);
        return performance.now() - start;
      };
      const page = await browser.newPage();
      await page.addInitScript(NOTE_FIRST_ROWS);
      const paintOf = (hash: string) => async () => {
        await page.goto('about:blank');
        await page.goto(`${ui.url}#${hash}`);
        return page.evaluate<number>('painted');
      };
      try {
        const firstList = ms(await answerTo('')());
        const [{ obligation_id }] = (await ui.get('/pricing')).obligations;
        const figures = {
          'API: the list, first time': firstList,
          'API: the list': await medianOf(answerTo('')),
          'API: a feature': await medianOf(answerTo('/pricing')),
          'API: a diff': await medianOf(answerTo(`/pricing/diffs/${obligation_id}`)),
          'first paint: the list': await medianOf(paintOf('')),
          'first paint: a feature': await medianOf(paintOf('feature=pricing')),
          'a key in the filter': await medianOf(() => page.evaluate<number>(CLEAR_THE_FILTER)),
        };
        for (const [name, figure] of Object.entries(figures))
          rows[name] = { ...rows[name], [`${size} features, ${size} obligations`]: figure };
      } finally {
        await page.close();
        await ui.end();
      }
    }
  } finally {
    await browser.close();
  }
  console.table(rows);
}

const NOTE_FIRST_ROWS = `
  window.afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.painted = (async () => {
    while (!document.querySelector('.features a, .matrix a')) await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
    return performance.now();
  })();`;

/** The worst key: from no rows to all that are drawn. */
const CLEAR_THE_FILTER = `(async () => {
  const field = document.querySelector('[type=search]');
  const type = (value) => (Object.assign(field, { value }).dispatchEvent(new Event('input')), afterFrame());
  await type('nothing');
  const start = performance.now();
  await type('');
  return performance.now() - start;
})()`;
