import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareObligations } from '../../src/core/spec/compare.ts';
import { idsOf, lines, obligationsOf } from './support.ts';

const options = { seed: 7, numRuns: 40 };
const word = fc.constantFrom(...'cart total tax order price stock refund invoice coupon address'.split(' '));
const sentence = fc
  .array(word, { minLength: 2, maxLength: 6 })
  .map((words) => `The shop SHALL keep ${words.join(' ')}.`);
const sentences = fc.uniqueArray(sentence, { minLength: 2, maxLength: 6 });

/** Each writes the sentences as a spec, numbered from `first`. */
const WRITERS: Record<string, (texts: string[], first?: number) => string> = {
  'Spec Kit': (texts, first = 1) =>
    lines('# Shop', '## Functional Requirements', ...texts.map((text, at) => `- **FR-${first + at}**: ${text}`)),
  Kiro: (texts, first = 1) =>
    lines(
      '# Shop',
      `### Requirement ${first}`,
      '**User Story:** I buy.',
      '#### Acceptance Criteria',
      ...texts.map((text, at) => `${at + 1}. ${text}`),
    ),
  OpenSpec: (texts) =>
    lines(
      '# Shop',
      '## Requirements',
      ...texts.flatMap((text) => ['### Requirement: Keep', text, '#### Scenario: A', '- b']),
    ),
  checklist: (texts, first = 1) =>
    lines('# Shop', `## ${first}. Acceptance Criteria`, ...texts.map((text) => `- [ ] ${text}`)),
};

const REFORMATS: ((spec: string) => string)[] = [
  (spec) => spec.replaceAll('\n', '\r\n'),
  (spec) => `\ufeff${spec}`,
  (spec) => spec.replace(/^.+/gm, '\x1b[1;32m$&\x1b[0m'),
  (spec) => spec.toUpperCase(),
  (spec) => spec.toLowerCase(),
  (spec) => spec.replace(/^- /gm, '* '),
  (spec) => spec.replaceAll('[ ]', '[x]'),
  (spec) => spec.replaceAll(' keep ', '\n   keep '),
  (spec) => spec.replace('Story:** ', 'Story:**\n'),
  (spec) => spec.replaceAll(' keep ', ' *keep*\u00a0'),
  (spec) => spec.replaceAll('\n', '  \n\n'),
  (spec) => `---\ntitle: Requirements\ntags:\n- must\n---\n${spec}`,
  (spec) => spec.replace('# Shop', '# Store\n\nSome history.\n'),
];

describe.each(Object.entries(WRITERS))('ids in a %s spec', (_, write) => {
  test('survive reformatting (surety MAN-05)', () => {
    const property = fc.property(sentences, fc.constantFrom(...REFORMATS), (texts, reformat) => {
      expect(idsOf(reformat(write(texts)))).toEqual(idsOf(write(texts)));
      expect(new Set(idsOf(write(texts))).size).toBe(texts.length);
    });
    fc.assert(property, options);
  });

  test('survive inserting, reordering and renumbering (surety MAN-05)', () => {
    const property = fc.property(sentences, fc.integer({ min: 2, max: 90 }), (texts, first) => {
      const [, ...kept] = idsOf(write(['The shop SHALL open.', ...texts.toReversed()], first));
      expect(kept.toReversed()).toEqual(idsOf(write(texts)));
    });
    fc.assert(property, options);
  });

  test('change for a reworded requirement alone, which is not taken for a cut (surety MAN-06)', () => {
    const property = fc.property(sentences, ([first, ...rest]) => {
      const before = obligationsOf(write([first, ...rest]));
      const after = obligationsOf(write([first.replace('keep', 'never keep'), ...rest]));
      expect(after[0].obligation_id).not.toBe(before[0].obligation_id);
      expect(compareObligations(before, after)).toEqual({
        added: [],
        removed: [],
        reworded: [{ before: before[0], after: after[0] }],
      });
    });
    fc.assert(property, options);
  });

  test('show a cut, though the next requirement takes its number', () => {
    const property = fc.property(sentences, (texts) => {
      const before = obligationsOf(write(texts));
      expect(compareObligations(before, obligationsOf(write(texts.slice(1))))).toEqual({
        added: [],
        removed: [before[0]],
        reworded: [],
      });
    });
    fc.assert(property, options);
  });
});

test('the same criterion under two Kiro requirements is two obligations, whichever comes first', () => {
  const story = (number: number, wish: string) =>
    lines(`### Requirement ${number}`, `**User Story:** I ${wish}.`, '#### Acceptance Criteria', '1. It logs');
  const ids = idsOf(story(1, 'buy') + story(2, 'sell'));
  expect(new Set(ids).size).toBe(2);
  expect(idsOf(story(1, 'sell') + story(2, 'buy'))).toEqual(ids.toReversed());
});

test('an id is the same on every machine and in every release (surety MAN-05)', () => {
  expect(idsOf('## Requirements\n- Lines add')).toEqual(['OBL-2552594835']);
});

test.each([
  ['Totals are < 50', 'Totals are > 50'],
  ['Totals are -5', 'Totals are 5'],
  ['Totals are 1.5', 'Totals are 15'],
  ['Export as:\n  - CSV\n  - JSON', 'Export as:\n  - CSV'],
])('%j and %j have different ids', (one, other) => {
  expect(idsOf(`## Requirements\n- ${one}`)).not.toEqual(idsOf(`## Requirements\n- ${other}`));
});

test('renumbering a cross-reference keeps the id', () => {
  expect(idsOf('## Requirements\n- FR-2: As FR-1 does')).toEqual(idsOf('## Requirements\n- FR-3: As FR-2 does'));
});

describe('comparing two versions', () => {
  const compare = (before: string, after: string) => {
    const { added, removed, reworded } = compareObligations(obligationsOf(before), obligationsOf(after));
    return [added, removed, reworded.map((pair) => pair.before)].map((list) => list.map(({ title }) => title));
  };
  const list = WRITERS['Spec Kit'];

  test('a move to another section is no change', () => {
    expect(compare('## Requirements\n- Lines add', '## Success criteria\n- Lines add')).toEqual([[], [], []]);
  });

  test('a move to the non-goals is a cut', () => {
    expect(compare(list(['Lines add', 'Tax shows']), `${list(['Lines add'])}## Non-goals\n- FR-2: Tax shows`)).toEqual([
      [],
      ['Tax shows'],
      [],
    ]);
  });

  test('an unrelated requirement under the same id is a cut', () => {
    expect(compare(list(['The system MUST ship free from 50']), list(['The system MUST log errors']))[1]).toHaveLength(
      1,
    );
  });

  test('a cut stays a cut when its reworded neighbour takes its number', () => {
    const before = list(['Carts MUST show tax', 'Carts MUST expire after 30 days']);
    expect(compare(before, list(['Carts MUST expire after 60 days']))).toEqual([
      [],
      ['Carts MUST show tax'],
      ['Carts MUST expire after 30 days'],
    ]);
  });

  test('a rewording is found in a script without spaces', () => {
    expect(compare('## 需求\n- 购物车必须显示总价', '## 需求\n- 购物车必须立即显示总价')[2]).toHaveLength(1);
  });

  test('a rewording is found under an id that an inventory fixes', () => {
    const inventory = (title: string) => `## Obligation Inventory\n| ID | Title |\n|-|-|\n| OBL-001 | ${title} |`;
    expect(compare(inventory('Lines add'), inventory('Tax shows'))).toEqual([[], [], ['Lines add']]);
  });
});
