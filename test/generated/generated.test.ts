import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { generatedFiles } from '../../scripts/generated-files.ts';
import { createProject, PACKAGE_ROOT } from '../support/project.ts';
import { createScenario, SPEC } from '../support/scenario.ts';

const read = (path: string) => readFileSync(join(PACKAGE_ROOT, path), 'utf8');

function faults(schema: string, value: unknown) {
  const validate = new Ajv({ strict: false }).compile(JSON.parse(schema));
  return validate(value) ? [] : validate.errors;
}

test.each(Object.entries(generatedFiles()))('%s is what `npm run generate` writes', (path, text) => {
  expect(read(path)).toBe(text);
});

test('the files of a real run fit their schemas', async () => {
  const project = createScenario();
  const executionPlan = (await project.json('run', SPEC, '--dry-run')).data;
  const changeAudit = (await project.json('audit')).data;
  await project.json('run', SPEC);
  await project.json('waive', 'pricing', 'FR-002', '--reason', 'Later');
  await project.json('manifest', SPEC, '--accept');
  const stored = (name: string) => JSON.parse(project.read(`.surety/features/pricing/${name}.json`));
  const files = {
    config: parse(project.read('surety.yaml')),
    'sign-offs': parse(project.read('specs/pricing/spec.surety.yaml')),
    manifest: stored('spec.manifest'),
    plan: stored('plan'),
    audit: stored('coverage-audit'),
    'change-audit': changeAudit,
    'execution-plan': executionPlan,
  };
  for (const [name, value] of Object.entries(files)) {
    const schema = read(`schemas/${name}.schema.json`);
    expect(faults(schema, value), name).toEqual([]);
    expect(faults(schema, { feature_id: 1 }), name).not.toEqual([]);
  }
});

test('init points editors to a schema in the project, which a fresh clone gets from init too', async () => {
  const project = createProject({ 'package.json': '{"scripts":{"test":"node --test"}}' });
  await project.surety('init', '--no-check');
  const [, path] = /^# yaml-language-server: \$schema=([\w./]+)\n/.exec(project.read('surety.yaml')) ?? [];
  expect(project.git('status', '--porcelain')).toBe('?? surety.yaml');

  project.write({ [path]: null });
  await project.surety('init', '--no-check');
  expect(faults(project.read(path), parse(project.read('surety.yaml')))).toEqual([]);
  expect(faults(project.read(path), { limits: { stage_timeout: 60 } })).not.toEqual([]);
});
