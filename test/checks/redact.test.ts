import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openLog } from '../../src/checks/log.ts';
import { secretValues } from '../../src/checks/secrets.ts';
import { redact } from '../../src/core/redact.ts';

const filler = 'Ab3'.repeat(12);
const KEY = ['-----BEGIN', 'RSA PRIVATE KEY-----\nMIIE\nabc=\n-----END RSA PRIVATE KEY-----'].join(' ');

test.each(['sk-ant-api03-', 'sk-proj-', 'ghp_', 'github_pat_', 'glpat-', 'npm_', 'xoxb-'])(
  'masks a %s token',
  (prefix) => {
    expect(redact(`key="${prefix}${filler}".`)).toBe('key="[redacted]".');
  },
);

test('masks passwords in addresses, headers, and given values however they are escaped', () => {
  expect(redact('https://me:pa55@example.com/a@b')).toBe('https://me:[redacted]@example.com/a@b');
  expect(redact('Authorization: Bearer abcdefgh.ijk')).toBe('Authorization: Bearer [redacted]');
  expect(redact('a "b"/c+d a \\"b\\"/c+d a%20%22b%22%2Fc%2Bd', ['a "b"/c+d'])).toBe('[redacted] [redacted] [redacted]');
});

test('leaves ordinary text alone', () => {
  const text = `task-${filler} at 4f1c2ab0 http://localhost:3000/a@b git@example.com:a/b true`;
  expect(redact(text, ['true'])).toBe(text);
});

test('takes secret values from the names of variables', () => {
  const env = {
    GH_TOKEN: 'a',
    PGPASSWORD: 'b',
    AWS_ACCESS_KEY_ID: 'c',
    DB: 'd',
    GIT_AUTHOR_NAME: 'no',
    PWD: 'no',
    KEYBOARD: 'no',
  };
  expect(secretValues(env, ['DB'])).toEqual(['a', 'b', 'c', 'd']);
});

test('a log is the same wherever its input is split', () => {
  const bytes = Buffer.from(`é ghp_${filler}\n${KEY}\n仓库 hunter2hunter2`);
  const folder = mkdtempSync(join(tmpdir(), 'log-'));
  let number = 0;
  const property = fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
    const file = join(folder, String(number++));
    const log = openLog(file, ['hunter2hunter2']);
    const starts = [0, ...cuts.sort((a, b) => a - b)];
    for (const [index, start] of starts.entries()) log.write(bytes.subarray(start, starts[index + 1]));
    expect(log.close()).toBe('é [redacted]\n[redacted]\n仓库 [redacted]');
    expect(readFileSync(file, 'utf8')).toBe(log.close());
  });
  fc.assert(property, { seed: 1 });
});
