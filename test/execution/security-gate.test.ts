import { expect, test } from 'vitest';
import { securityGate } from '../../src/core/execution/security-gate.ts';

test.each([
  'auth/login.ts',
  'app/Policies/deep/Post.php',
  'packages/web/package-lock.json',
  'docker-compose.prod.yaml',
  '.github/workflows/ci.yml',
  'api/.env.local',
  '.hidden/server.key',
  '.claude/settings.json',
  'surety.yaml',
])('%s calls for a security audit', (path) => {
  expect(securityGate(['README.md', path])).toMatchObject({ required: true, paths: [path] });
});

test('names that only look sensitive do not', () => {
  expect(securityGate(['src/author.ts', 'docs/routes.md', 'src/monkey.ts', 'src/env.ts']).required).toBe(false);
});

test.each(['billing', 'src/billing/', './src/billing/*', '/src/billing/**', '*.sql'])(
  'the configured %s replaces the defaults, but not what is always sensitive',
  (pattern) => {
    const { paths } = securityGate(['auth/login.ts', 'src/billing/tax/rate.sql', 'surety.yaml'], [pattern]);
    expect(paths).toEqual(['src/billing/tax/rate.sql', 'surety.yaml']);
  },
);

test('a diff that cannot be read calls for one', () => {
  expect(securityGate(null).required).toBe(true);
});

test('a pattern that is only a slash, or is empty, matches nothing', () => {
  expect(securityGate(['src/a.ts'], ['', '/', './', 'lib']).required).toBe(false);
});
