const MASK = '[redacted]';
/** Shorter values, such as "true" or "1", would mask ordinary text. */
const SHORTEST_SECRET = 8;

const TOKEN = new RegExp(
  `(?<![\\w-])(?:${[
    /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{8,}/,
    /sk-[A-Za-z0-9]{20,}/,
    /gh[pousr]_[A-Za-z0-9]{20,}/,
    /github_pat_\w{20,}/,
    /glpat-[\w-]{20,}/,
    /npm_[A-Za-z0-9]{30,}/,
    /pypi-AgE[\w-]{30,}/,
    /hf_[A-Za-z0-9]{30,}/,
    /xox[abeprs]-[\w-]{10,}/,
    /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /AIza[\w-]{35}/,
    /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w+/=\s]|\\[rn])*(?:-----END [A-Z ]{0,20}KEY-----)?/g;
const URL_PASSWORD = /(:\/\/[^\s/:@"']{0,200}:)[^\s/@"']{1,500}(?=@)/g;
const AUTHORIZATION = /(authorization["']?\s{0,3}[:=]\s{0,3}["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}/gi;

/** Masks the given values, also where JSON or a URL has escaped them, and whatever has the shape of a credential. */
export function redact(text: string, secrets: readonly string[] = []): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length)
    .reduce((masked, secret) => masked.replaceAll(secret, MASK), text)
    .replace(PRIVATE_KEY, MASK)
    .replace(TOKEN, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(AUTHORIZATION, `$1${MASK}`);
}
