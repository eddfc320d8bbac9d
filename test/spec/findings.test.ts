import { describe, expect, test } from 'vitest';
import { frontMatterOf } from '../../src/core/spec/front-matter.ts';
import { proposeManifest } from '../../src/core/spec/propose.ts';
import { codesOf, errorOf, lines, manifestOf, summaryOf } from './support.ts';

const requirements = (...items: string[]) => lines('## Requirements', ...items);

describe('what was left out', () => {
  test('names requirement-like text outside any obligation (surety MAN-14)', () => {
    const spec = lines('## Design', 'Totals MUST be cached.', '', 'Run `make must`.', requirements('- Lines add'));
    expect(manifestOf(spec).findings).toMatchObject([{ code: 'SPEC_TEXT_NOT_CAPTURED', severity: 'note', line: 2 }]);
  });

  test('names a requirement that an excluding title hides, and criteria written only as code', () => {
    const spec = requirements(
      '- FR-1: A.',
      '### Future',
      '- FR-2: B.',
      '## Acceptance criteria',
      '```',
      'Given a',
      '```',
    );
    expect(manifestOf(spec).findings.map(({ line }) => line)).toEqual([4, 5]);
  });

  test.each([
    ['- FR-2: Deleted - hidden from lists.', 3],
    ['## Security\n- SEC-1: Tokens are hashed.', 4],
    ['## Business rules\n- Tea ships free', 3],
    ['## Before launch\n- [ ] Tax shows', 3],
    ['## Stories\n| Story | Acceptance criteria |\n|-|-|\n| Pay | Tax shows |', 3],
    ['## Acceptance criteria\n- Tax shows\n### Examples\n- [ ] The demo builds', 5],
    ['## Deprecated features\n### Acceptance criteria\n- It warns', 4],
    ['## Non-goals\n### Requirement: Tax\nIt shows.', 4],
    ['### Limits\n| Lines | Size |\n|-|-|\n| 50 | 1 MB |', 3],
  ])('names what %j leaves out', (rest, line) => {
    expect(manifestOf(requirements('- FR-1: A.', rest)).findings).toMatchObject([
      { code: 'SPEC_TEXT_NOT_CAPTURED', line },
    ]);
  });

  test.each([
    '- FR-2: (Removed)',
    '## Tasks\n### Store\n- [ ] Write it',
    '## Constraints\nNone.',
    '## Choices\n- D-1: SQLite',
  ])('has nothing to say of %j', (rest) => {
    expect(codesOf(requirements('- FR-1: A.', rest))).toEqual([]);
  });

  test.each([
    ['SPEC_UNCLOSED_FENCE', ['```js', 'x', '- FR-2: B.']],
    ['SPEC_UNCLOSED_FENCE', ['```js', 'x', '## More', '- FR-2: B.', '```js', 'y', '```']],
    ['SPEC_UNCLOSED_COMMENT', ['<!-- later', '- FR-2: B.']],
  ])('blocks with %s when requirements may be hidden by %j', (code, rest) => {
    expect(manifestOf(requirements('- FR-1: A.', '', ...rest)).findings).toMatchObject([
      { code, severity: 'blocking', line: 4 },
    ]);
  });

  test('does not take a closed fence at the end of the file for an open one', () => {
    expect(codesOf(requirements('- FR-1: A.', '', '```', '- x', '', '```'))).toEqual([]);
  });

  test('keeps both obligations of a repeated id, and says so', () => {
    const spec = requirements('- FR-1: A.', '- FR-1: B.');
    expect(summaryOf(spec)).toEqual(['FR-1: A.', 'FR-1: B.']);
    expect(codesOf(spec)).toEqual(['SPEC_DUPLICATE_ID', 'SPEC_DUPLICATE_ID']);
  });

  test.each([
    ['Carts MUST expire [NEEDS CLARIFICATION: when?]', ['SPEC_NEEDS_CLARIFICATION']],
    ['System MUST [specific capability, e.g., "log in"]', ['SPEC_PLACEHOLDER']],
    ['Carts expire after TBD days', ['SPEC_PLACEHOLDER']],
    ['It lists TODO items, `[NEEDS CLARIFICATION]` marks and [the docs](d.md)', []],
    ['Sorting [3, 1] gives [1, 3]', []],
    ['It must return [1, 3]', []],
  ])('finds in %j: %j', (text, codes) => {
    expect(codesOf(requirements(`- ${text}`))).toEqual(codes);
  });
});

describe('a spec without structure', () => {
  test('offers its requirement-like sentences at low confidence, and says that it cannot enforce them (surety MAN-13)', () => {
    const text =
      '# Carts\n\nWe sell tea. A cart should show its total, e.g. 5.00. It must round down. Should it sing?\n';
    const { bootstrapManifest, generation_mode, findings } = proposeManifest({
      featureId: 'a',
      files: [{ path: 'a.md', text }],
    });
    expect(generation_mode).toBe('prose');
    expect(
      bootstrapManifest.obligations.map(({ title, generation_confidence }) => [title, generation_confidence]),
    ).toEqual([
      ['A cart should show its total, e.g. 5.00.', 'low'],
      ['It must round down.', 'low'],
    ]);
    expect(findings).toMatchObject([{ message: expect.stringContaining('cannot enforce yet') }]);
  });

  test('offers its check boxes', () => {
    expect(summaryOf(lines('# Kori', '## Tehtävät', '- [ ] Summa näkyy'))).toEqual(['Summa näkyy']);
  });

  test('blocks when nothing reads like a requirement', () => {
    expect(manifestOf('# Carts\n\nTea is nice.\n').findings).toMatchObject([
      { code: 'NO_OBLIGATIONS', severity: 'blocking' },
    ]);
  });
});

describe('input that is refused', () => {
  const many = (amount: number) =>
    requirements(...Array.from({ length: amount }, (_, index) => `- Rule ${index} holds`));

  test.each([
    ['SPEC_EMPTY', '\ufeff \r\n'],
    ['SPEC_NOT_TEXT', Buffer.from(`\ufeff${requirements('- 合計')}`, 'utf16le').toString()],
    ['SPEC_NOT_TEXT', Buffer.from(requirements('- A'), 'utf16le').toString()],
    ['SPEC_TOO_LARGE', 'é'.repeat(3 * 1024 * 1024)],
    ['SPEC_TOO_LARGE', many(10_001)],
  ])('gives %s and names the file (case %#)', (code, text) => {
    expect(errorOf(() => manifestOf(text, 'docs/cart.md'))).toMatchObject({
      code,
      message: expect.stringContaining('docs/cart.md'),
    });
  });

  test('refuses a spec far over the limit from its opening lines', () => {
    const [, counted] = /at least (\d+)/.exec(errorOf(() => manifestOf(many(40_000))).message) ?? [];
    expect(Number(counted)).toBeLessThan(12_000);
  });

  test.each(['- [ ] Lines add\n', 'Lines must add.\n\n', '## Step 1: Add lines\n'])(
    'refuses 200,000 of %j by the opening alone',
    (passage) => {
      const { code, message } = errorOf(() => manifestOf(passage.repeat(200_000)));
      expect(code).toBe('SPEC_TOO_LARGE');
      expect(Number(/at least (\d+)/.exec(message)?.[1])).toBeLessThan(25_000);
    },
  );

  test('takes 10,000 obligations, each with its own id', () => {
    const ids = manifestOf(many(10_000)).obligations.map(({ obligation_id }) => obligation_id);
    expect(new Set(ids.filter((id) => /^OBL-\d{10}$/.test(id))).size).toBe(10_000);
  });
});

describe('regeneration', () => {
  const text = requirements('- Lines add', '- Totals round');
  const again = (next: string, existing = manifestOf(text)) =>
    proposeManifest({ featureId: 'shop', files: [{ path: 'spec.md', text: next }], existing });

  test('changes nothing when only line ends have changed', () => {
    const proposal = again(text.replaceAll('\n', '\r\n'));
    expect(proposal).toMatchObject({ created: false, updated: false, added: [], removed: [] });
    expect(proposal.bootstrapManifest).toEqual(manifestOf(text));
  });

  test('lists what was added and removed, in a new version (surety MAN-07)', () => {
    expect(again(text.replace('round', 'show'))).toMatchObject({
      updated: true,
      bootstrapManifest: { manifest_version: 2 },
      added: [{ title: 'Totals show' }],
      removed: [{ title: 'Totals round' }],
    });
  });

  test('does not believe a stored manifest that lacks an obligation', () => {
    expect(again(text, { ...manifestOf(text), obligations: [] }).bootstrapManifest.obligations).toHaveLength(2);
  });
});

test.each([
  ['---\r\ndepends_on: [carts, 001]\r\n---\r\n# A', ['carts', '001']],
  ['\ufeff---\ntitle: Not: valid\ndepends_on:\n- carts\nowner: @me\n---\n', ['carts']],
  ['---\ndepends_on: carts\n---', ['carts']],
  ['---\ndepends_on:\n---', []],
  ['# A\n\ndepends_on: carts', []],
])('reads the dependencies in %j', (text, depends_on) => {
  expect(frontMatterOf(text)).toEqual({ depends_on });
});
