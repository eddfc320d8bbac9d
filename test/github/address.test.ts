import { expect, test } from 'vitest';
import { addressOf } from '../../src/github/address.ts';
import { findToken } from '../../src/github/token.ts';

const CLOUD = { host: 'github.com', api: 'https://api.github.com' };
const SERVER = { host: 'git.example.com', api: 'https://git.example.com/api/v3' };
const ACTIONS = {
  GITHUB_API_URL: 'https://api.github.com',
  GITHUB_SERVER_URL: 'https://github.com',
  GITHUB_REPOSITORY: 'acme/workflows',
};

test.each([
  [['https://github.com/acme/shop.js.git'], {}, { ...CLOUD, repo: 'shop.js' }],
  [['https://me:secret@GitHub.com/acme/shop/'], {}, CLOUD],
  [['git@github.com:acme/shop.git'], {}, CLOUD],
  [['ssh://git@ssh.github.com:443/acme/shop'], {}, CLOUD],
  [['gh:acme/shop', 'git@github.com:acme/shop'], {}, CLOUD],
  [['https://github.com/acme/shop', 'https://mirror.example.com/acme/shop'], {}, CLOUD],
  [['ssh://git@git.example.com:2222/acme/shop.git'], {}, SERVER],
  [['https://acme.ghe.com/acme/shop'], {}, { host: 'acme.ghe.com', api: 'https://api.acme.ghe.com' }],
  [['/srv/git/any.git'], { GITHUB_REPOSITORY: 'acme/shop', GITHUB_API_URL: `${SERVER.api}/` }, SERVER],
  [['https://github.com/acme/shop'], ACTIONS, CLOUD],
])('origin %j with %j', (urls, env, expected) => {
  expect(addressOf(urls, env)).toMatchObject({ owner: 'acme', repo: 'shop', ...expected });
});

test('a folder is no repository on GitHub', () => {
  expect(() => addressOf(['/srv/acme/shop.git'], {})).toThrow('names no repository');
});

test.each([
  ['github.com', { GH_TOKEN: 'a', GITHUB_TOKEN: 'b' }, 'a'],
  ['github.com', { GH_TOKEN: '', GITHUB_TOKEN: 'b\n' }, 'b'],
  ['acme.ghe.com', { GITHUB_TOKEN: 'b' }, 'b'],
  ['github.com', { GH_ENTERPRISE_TOKEN: 'e' }, null],
  ['github.com', { GH_TOKEN: 'two\nlines' }, null],
  [SERVER.host, { GH_TOKEN: 'a' }, null],
  [SERVER.host, { GH_TOKEN: 'a', GITHUB_ENTERPRISE_TOKEN: 'e' }, 'e'],
  [SERVER.host, { GH_ENTERPRISE_TOKEN: 'e', GH_HOST: 'other.example.com' }, null],
  [SERVER.host, { GITHUB_TOKEN: 'b', GITHUB_API_URL: SERVER.api }, 'b'],
])('%s with %j gets the token %s', async (host, env, token) => {
  const found = await findToken(host, { ...env, PATH: '/nowhere' }).catch(({ code }) => code);
  expect(found).toBe(token ?? 'GITHUB_TOKEN_MISSING');
});
