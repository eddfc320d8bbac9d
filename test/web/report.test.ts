import { expect, test } from 'vitest';
import { SPEC } from '../support/scenario.ts';
import { projectOfSize } from './large.ts';

test('a report too long to write out in full writes its gaps, and still carries every obligation', async () => {
  const project = await projectOfSize(1001, 1);
  const { stdout } = await project.surety('audit', SPEC, '--format', 'html');
  expect(stdout.match(/(?<=<span class="label">)[^<]+/g)).toEqual(['FR-1001']);
  expect(stdout.match(/"label":"FR-\d+"/g)).toHaveLength(1001);
});
