import { expect, test } from 'vitest';
import { authorizeCommand } from '../../src/core/execution/commands.ts';

const ALLOWED = ['npm run', 'pytest', '"my tool" check'];

test.each([
  ['npm run lint', ['npm', 'run', 'lint']],
  ['  npm\trun   lint\n', ['npm', 'run', 'lint']],
  ['pytest', ['pytest']],
  [`pytest -k "a and b" 'test_x[1]' --maxfail=1`, ['pytest', '-k', 'a and b', 'test_x[1]', '--maxfail=1']],
  [`pytest 'a;b' "*.py"`, ['pytest', 'a;b', '*.py']],
  [String.raw`my\ tool check`, ['my tool', 'check']],
])('%j is authorised as an argument vector', (command, argv) => {
  expect(authorizeCommand(command, ALLOWED)).toEqual(argv);
});

test.each([
  ...['', 'npm', 'npm runner', 'npm install', 'pytest-watch', './pytest', '"npm run" lint', 'CI=1 npm run lint'],
  ...[
    '; true',
    '&& true',
    '|| true',
    '| cat',
    '&',
    '> out',
    '2>&1',
    '< in',
    '\ntrue',
    '\rtrue',
    '\0',
    '# note',
    '(x)',
  ].map((tail) => `pytest a ${tail}`),
  ...['$HOME', '"$(true)"', '`true`', '<(true)', '*.py', 'a?', '[ab]', '{a,b}', '~/x', '"open', "'open", '\\'].map(
    (word) => `pytest ${word}`,
  ),
])('%j is not authorised', (command) => {
  expect(authorizeCommand(command, ALLOWED)).toBeNull();
});

test('an empty or malformed prefix authorises nothing', () => {
  expect(authorizeCommand('npm run lint', ['', ' ', '*', '#', 'npm run &&'])).toBeNull();
});
