import { onTestFinished } from 'vitest';
import type { Project } from '../support/project.ts';
import { serve } from './serve.ts';

/** A dashboard that ends with the test. */
export async function serveForTest(project: Project, ...args: string[]) {
  const ui = await serve(project, ...args);
  onTestFinished(async () => void (await ui.end()));
  return ui;
}
