// Plays an agent through every stage from its prompts alone. It leaves FR-002 untested at first, and its first review objects.
const [SOURCE, TEST] = ['src/pricing.js', 'test/pricing.test.js'];

const source = (comment) =>
  `${comment}exports.f1 = function () {\n  return 1;\n};\nexports.f2 = function () {\n  return 2;\n};\n`;
const tests = (numbers) =>
  [
    `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst code = require('../${SOURCE}');\n`,
    ...numbers.map(
      (n) => `test('pricing FR-00${n} gives its number', () => assert.strictEqual(code.f${n}(), ${n}));\n`,
    ),
  ].join('');

function plan(prompt) {
  const ids = [...new Set(prompt.match(/OBL-[\w-]+/g))];
  const version = Number(/`plan_version` is (\d+)/.exec(prompt)[1]);
  return {
    feature_id: 'pricing',
    plan_version: version,
    summary: 'Build pricing',
    files: { create: [SOURCE, TEST] },
    plan_trace: ids.map((obligation_id) => ({
      obligation_id,
      disposition: 'in_scope',
      planned_paths: [SOURCE],
      planned_test_paths: [TEST],
      notes: 'A function and its test',
    })),
    ...(version > 1 && { revision_reason: 'FR-002 has no test', acceptance_criteria: ['Test f2'] }),
  };
}

const OBJECTION = { title: 'Say what the module is for', severity: 'high', blocks_approval: true, path: SOURCE };

/** The files to write, and the result to give. */
module.exports = function play(prompt) {
  const asksFor = (status) => prompt.includes(`Answer with status \`${status}\``);
  const reply = (stage, result, files = {}) => ({ stage, result, files });
  if (asksFor('READY')) return reply('issue_review', { status: 'READY' });
  if (asksFor('PLANNED')) return reply('plan', { status: 'PLANNED', plan: plan(prompt) });
  if (asksFor('IMPLEMENTED'))
    return reply('implement', { status: 'IMPLEMENTED' }, { [SOURCE]: source(''), [TEST]: tests([1]) });
  if (asksFor('TESTED')) return reply('qa', { status: 'TESTED' }, { [TEST]: tests([1, 2]) });
  if (asksFor('RESOLVED')) return reply('resolve', { status: 'RESOLVED' }, { [SOURCE]: source('// Prices.\n') });
  if (prompt.includes(OBJECTION.title)) return reply('rereview', { status: 'APPROVED', findings: [] });
  return reply('review', { status: 'CHANGES_REQUESTED', findings: [OBJECTION] });
};

module.exports.STAGES = ['issue_review', 'plan', 'implement', 'plan', 'qa', 'review', 'resolve', 'rereview'];
