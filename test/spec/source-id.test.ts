import { expect, test } from 'vitest';
import { leadingId, numberedTitle } from '../../src/core/spec/source-id.ts';

test.each([
  ['✅ **FR-001**: Ships', 'FR-001'],
  ['req 2.3: Ships', 'REQ-2.3'],
  ['ТР-04: Доставка', 'ТР-04'],
  ['→FR-001: Ships', undefined],
  ['（注）-12: Ships', undefined],
  ['Page 12: Ships', undefined],
])('the id that opens "%s" is %s', (text, id) => {
  expect(leadingId(text)?.id).toBe(id);
});

test.each([
  ['🎯 Phase 2: Tests', 'step'],
  ['要件１：検索', 'requirement'],
  ['आवश्यकताएँ 3', 'requirement'],
  ['Before → after 2', undefined],
  ['`v2` 3', undefined],
])('the heading "%s" numbers a %s', (title, kind) => {
  expect(numberedTitle(title)?.kind).toBe(kind);
});
