import { describe, expect, test } from 'vitest';
import { canonicalJson } from '../../src/core/execution/canonical-json.ts';
import { bindCommand } from '../../src/core/execution/commands.ts';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import { projectExecutionPlan } from '../../src/core/execution/projection.ts';
import { restoreExecutionPlan } from '../../src/core/execution/restore.ts';
import { proposeChecks } from '../../src/core/execution/verification.ts';
import { sha256 } from '../../src/core/hash.ts';
import {
  check,
  control,
  criteria,
  decision,
  document,
  HEAD,
  obligation,
  pending,
  refusal,
  stage,
  verified,
} from './support.ts';

describe('canonical JSON', () => {
  test('sorts by code point and escapes all but printable ASCII (surety VER-09)', () => {
    const text = canonicalJson({ '😀': [], '～': true, b: 'é\x7f\n/😀', A: {}, 9: null, 10: 1 });
    expect(text).toBe(
      String.raw`{"10":1,"9":null,"A":{},"b":"\u00e9\u007f\n/\ud83d\ude00","\uff5e":true,"\ud83d\ude00":[]}`,
    );
    expect(sha256(text)).toBe('08c5b46781acd39478addffe09f0ab2bfcbf31658e03982c0da39d3013a8e4ea');
  });

  test.each([[Number.NaN], [undefined], [[1n]], [new Map()]])('refuses %s, which JSON cannot hold', (value) => {
    expect(refusal(() => canonicalJson(value)).message).toMatch(/cannot hold/);
  });
});

describe('the projection', () => {
  test('has the digest that other writers compute (surety VER-09)', () => {
    const done = { obligation: 'required', state: 'completed', executor: 'codex', conclusion: 'IMPLEMENTED' };
    const plan = document({
      repository: 'o/r',
      revision: 2,
      head_sha: HEAD,
      metadata: { verification_conclusion: 'verified' },
      stages: [stage('implement', { ...done, policy: 'required', policy_source: 'a file' })],
      verification: {
        criteria: { ...criteria, content_sha256: sha256('## Acceptance criteria\n- [ ] Login works\n') },
        checks: [check({ id: 'configured-test', profile: 'cheap_coder', provenance: 'a file' })],
        results: [{ id: 'configured-test', head_sha: HEAD, result: 'pass', evidence: [{ exit_code: 0, executed: 3 }] }],
      },
    });
    const { digest } = projectExecutionPlan(parseExecutionPlan(plan));
    expect(digest).toBe('1eb8fd00de552a498cbbdbbd7887dc167312b58371bbff3c48d18fe65a3b7980');
  });

  test('holds none of the text planted in a plan, and can still be restored (surety VER-08)', () => {
    const text = 'planted MARKER';
    const prose = { condition: text, reason: text, provenance: text };
    const free = {
      [text]: text,
      prompt: text,
      objective: { value: text, source: text },
      stages: { qa: { policy: text } },
    };
    const evidence = [{ exit_code: text, command: text, level: text, output: text, output_sha256: text }];
    const plan = document({
      plan_provenance: text,
      effective_configuration: free,
      effective_policy: free,
      review: { ...free, reviewed_head_sha: text },
      metadata: { ...free, verification_conclusion: text },
      stages: [
        stage('qa', { ...prose, state: 'completed', conclusion: 'MARKER', policy: 'auto', policy_source: text }),
        pending('security'),
      ],
      decisions: [decision('security', prose)],
      obligations: [{ ...obligation('security'), ...prose, obligation_id: text, source: text }],
      controls: [control('ci', { ...prose, timing: 'strict', timing_source: text })],
      verification: {
        criteria: { ...criteria, provider: text, content_sha256: text, items: [text], reason: text },
        checks: [check({ ...prose, id: text, command: text, executor: text, profile: text, context: text })],
        results: [{ id: text, head_sha: null, result: 'unverified', cause: text, evidence, attempts: [free] }],
      },
    });
    const projection = projectExecutionPlan(parseExecutionPlan(plan));
    expect(projection.payload).not.toContain('MARKER');
    expect(restoreExecutionPlan(projection, [text]).verification?.results[0]?.evidence).toEqual([{ command: text }]);
  });
});

describe('restoring', () => {
  const projection = projectExecutionPlan(proposeChecks(verified(), [{ command: 'npm run e2e' }]));
  const commandsOf = (plan: any) => plan.verification.checks.map(({ command }: any) => command);

  test('rebinds authorised commands, and knows which obligation each criterion stands for', () => {
    const plan = restoreExecutionPlan(projection, ['npm run e2e', 'npm test', 'npm run other']);
    expect(commandsOf(plan)).toEqual(['npm test', 'npm run e2e']);
    expect(plan.verification?.criteria.items).toEqual(['OBL-aaaa', 'OBL-bbbb']);
  });

  test('refuses an unmatched hash, or when partial leaves it in place (surety VER-12)', () => {
    expect(refusal(() => restoreExecutionPlan(projection, ['npm test'])).message).toMatch(/hash of check "agent-/);
    const plan = restoreExecutionPlan(projection, ['npm test'], { partial: true });
    expect(commandsOf(plan)).toEqual(['npm test', bindCommand('npm run e2e')]);
  });

  test('refuses an altered payload and an unknown projection version', () => {
    const payload = projection.payload.replace('"projection_version":1', '"projection_version":2');
    expect(refusal(() => restoreExecutionPlan({ ...projection, payload }, [])).message).toMatch(/digest/);
    expect(refusal(() => restoreExecutionPlan({ payload, digest: sha256(payload) }, [])).message).toMatch(
      /projection_version/,
    );
  });
});
