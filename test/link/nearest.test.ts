import { expect, test } from 'vitest';
import { selectObligations } from '../../src/core/sign-offs/select.ts';

const OBLIGATIONS = [
  { obligation_id: 'OBL-5809194115', source_id: null, title: 'Refill adds tokens' },
  { obligation_id: 'OBL-6305154917', source_id: null, title: 'Remaining reports the tokens left' },
];

test.each([
  ['remaining reports', ' The nearest is OBL-6305154917.'],
  ['OBL-5809194116', ' The nearest is OBL-5809194115.'],
  ['1', ''],
])('an unknown obligation %j gets a suggestion only if one is near', (reference, hint) => {
  expect(() => selectObligations(OBLIGATIONS, [reference])).toThrow(
    expect.objectContaining({ message: `The spec has no obligation "${reference}".${hint}` }),
  );
});
