import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.ts';

/** Gives a test file a way to open tabs. A script error or a breach of the content policy fails the test. */
export function useChromium() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  return async function open(url: string, options: BrowserContextOptions = {}) {
    const page = await browser.newPage(options);
    const [faults, requests]: string[][] = [[], []];
    page.setDefaultTimeout(60_000);
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => requests.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return { page, requests };
  };
}

export const sees = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export const section = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

export const focused = (page: Page) => page.evaluate(() => document.activeElement?.textContent ?? '');

/** Presses Tab until the focus is on something with this text. */
export async function tabTo(page: Page, text: string): Promise<void> {
  await sees(page, text);
  for (let presses = 0; presses < 30; presses++) {
    await page.keyboard.press('Tab');
    if ((await focused(page)).startsWith(text)) return;
  }
  throw new Error(`Tab does not reach "${text}"`);
}

export const overflows = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

/** Markup that would run, or end the page's data, if it were ever taken for more than text. */
export const MARKUP = '</script><img src=x onerror=alert(1)><!--';
