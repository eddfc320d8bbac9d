// Runs a test's script as a `command` agent. The script gets the context and a few tools, and returns the result.
const fs = require('node:fs');
const path = require('node:path');

const STATUSES = {
  issue_review: 'READY',
  plan: 'PLANNED',
  implement: 'IMPLEMENTED',
  qa: 'TESTED',
  review: 'APPROVED',
  resolve: 'RESOLVED',
  rereview: 'APPROVED',
};

function write(files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(name), { recursive: true });
    if (text === null) fs.rmSync(name, { force: true });
    else fs.writeFileSync(name, text);
  }
}

/** A plan that traces every obligation to one source file and one test file. `entries` changes some, by source id. */
function planFor(context, { entries = {}, ...overrides } = {}) {
  const id = context.feature_id;
  const [source, test] = [`src/${id}.js`, `test/${id}.test.js`];
  return {
    feature_id: id,
    plan_version: (context.plan?.plan_version ?? 0) + 1,
    summary: `Build ${id}`,
    files: { create: [source, test], modify: [], delete: [] },
    plan_trace: context.manifest.obligations.map(({ obligation_id, source_id }) => ({
      obligation_id,
      disposition: 'in_scope',
      planned_paths: [source],
      planned_test_paths: [test],
      notes: 'planned',
      ...entries[source_id],
    })),
    ...overrides,
  };
}

/** Code and a real test for each of these source ids: FR-007 is met by a function that returns 7. */
function build(context, sourceIds = context.manifest.obligations.map(({ source_id }) => source_id)) {
  const id = context.feature_id;
  const numbers = sourceIds.map((sourceId) => [sourceId, Number(sourceId.replace(/\D/g, ''))]);
  write({
    [`src/${id}.js`]: numbers.map(([, n]) => `exports.f${n} = function () {\n  return ${n};\n};\n`).join(''),
    [`test/${id}.test.js`]: [
      `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst code = require('../src/${id}.js');\n`,
      ...numbers.map(
        ([name, n]) => `test('${id} ${name} gives its number', () => assert.strictEqual(code.f${n}(), ${n}));\n`,
      ),
    ].join(''),
  });
}

module.exports = async function act(script, data, callsFile) {
  const prompt = fs.readFileSync(0, 'utf8');
  const context = JSON.parse(fs.readFileSync(process.env.SURETY_CONTEXT, 'utf8'));
  const { stage, feature_id } = context;
  const earlier = fs.existsSync(callsFile) ? fs.readFileSync(callsFile, 'utf8').split('\n').filter(Boolean) : [];
  const turn =
    1 + earlier.map(JSON.parse).filter((call) => call.stage === stage && call.feature_id === feature_id).length;
  fs.appendFileSync(callsFile, `${JSON.stringify({ ...context, prompt, pid: process.pid, cwd: process.cwd() })}\n`);

  const kit = {
    stage,
    turn,
    context,
    data,
    fs,
    write,
    plan: (changes) => planFor(context, changes),
    build: (ids) => build(context, ids),
  };
  const result = await script(kit);
  // A script that says nothing about a stage gets an agent that does it well.
  if (result === undefined && (stage === 'implement' || stage === 'qa')) kit.build();
  const answer = { status: STATUSES[stage], ...(stage === 'plan' && { plan: kit.plan() }), ...result };
  fs.writeFileSync(process.env.SURETY_RESULT, JSON.stringify(answer));
};
