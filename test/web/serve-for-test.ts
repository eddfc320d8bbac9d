import { onTestFinished } from 'vitest';
import type { Project } from '../support/project.ts';
import { serve } from './serve.ts';

/** A dashboard that ends with the test. */
export async function serveForTest(project: Project) {
  const ui = await serve(project);
  onTestFinished(async () => void (await ui.end()));
  return ui;
}
