import { type Browser, chromium } from 'playwright-core';
import { findProgram } from '../../src/process/find-program.ts';

export function launchChromium(): Promise<Browser> {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .map((name) => findProgram(name))
    .find(Boolean);
  if (!executablePath) throw new Error('These tests need chromium or google-chrome on the PATH.');
  // Playwright's own handler would keep the test runner from ending its worker.
  return chromium.launch({ executablePath, handleSIGTERM: false, args: ['--disable-gpu', '--disable-quic'] });
}
