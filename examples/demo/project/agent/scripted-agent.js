// Plays an agent that says "done" too early, and finishes the work when Surety sends it back.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const SOURCE = 'src/pricing.js';
const TEST = 'test/pricing.test.js';

const SUBTOTAL = `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}
`;

const FIRST_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as pricing from '../src/pricing.js';

test('pricing FR-001 adds up the items', () => {
  assert.equal(pricing.subtotal([{ price: 4, quantity: 3 }, { price: 1, quantity: 2 }]), 14);
});
`;

const HASTY = {
  [SOURCE]: `${SUBTOTAL}
export function shipping() {
  return 5;
}
`,
  [TEST]: `${FIRST_TEST}
test('pricing FR-002 ships', () => {
  pricing.shipping(50);
});
`,
};

const FINISHED = {
  [SOURCE]: `${SUBTOTAL}
export function shipping(amount) {
  return amount >= 50 ? 0 : 5;
}

export function discounted(amount, code) {
  return code === 'TEN' ? amount * 0.9 : amount;
}
`,
  [TEST]: `${FIRST_TEST}
test('pricing FR-002 ships for 5, and free from 50', () => {
  assert.equal(pricing.shipping(49), 5);
  assert.equal(pricing.shipping(50), 0);
});

test('pricing FR-003 takes 10% off with TEN', () => {
  assert.equal(pricing.discounted(200, 'TEN'), 180);
  assert.equal(pricing.discounted(200, 'FIVE'), 200);
});
`,
};

const context = JSON.parse(readFileSync(process.env.SURETY_CONTEXT, 'utf8'));

function write(files, saying) {
  console.log(saying);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

function plan() {
  const gaps = context.spec_traceability_audit?.verification_gaps ?? [];
  return {
    feature_id: context.feature_id,
    plan_version: (context.plan?.plan_version ?? 0) + 1,
    summary: 'One module of pricing functions.',
    files: { create: [SOURCE, TEST], modify: [], delete: [] },
    acceptance_criteria: gaps.map((gap) => `${gap.source_id}: ${gap.next_step}`),
    plan_trace: context.manifest.obligations.map(({ obligation_id }) => ({
      obligation_id,
      disposition: 'in_scope',
      planned_paths: [SOURCE],
      planned_test_paths: [TEST],
      notes: 'One function, with one test.',
    })),
  };
}

const STAGES = {
  plan: () => ({ status: 'PLANNED', plan: plan() }),
  implement() {
    write(HASTY, 'scripted agent: "All done, and the tests are green."');
    return { status: 'IMPLEMENTED' };
  },
  qa() {
    write(FINISHED, 'scripted agent: "Finishing FR-002 and FR-003."');
    return { status: 'TESTED' };
  },
  review: () => ({ status: 'APPROVED', findings: [] }),
};

writeFileSync(process.env.SURETY_RESULT, JSON.stringify(STAGES[context.stage]()));
