import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { Policy } from '../../src/core/config/policy.ts';
import { computeAudit } from '../../src/core/coverage/conclude.ts';
import { admitPlan } from '../../src/core/plan/admit.ts';
import { readPlan } from '../../src/core/plan/read-plan.ts';
import { promoteManifest } from '../../src/core/spec/promote.ts';
import { proposeManifest } from '../../src/core/spec/propose.ts';
import { factsOf } from '../coverage/facts.ts';

const FIXTURES = new URL('fixtures/', import.meta.url);
const metrics: Record<string, object> = {};

test.each(readdirSync(FIXTURES))(
  'the golden fixture %s gives its manifest, its admission and its audit (surety MAN-02, PLN-11)',
  (name) => {
    const read = (file: string) => readFileSync(new URL(`${name}/${file}`, FIXTURES), 'utf8');
    const expected = JSON.parse(read('expected.json'));
    const { bootstrapManifest } = proposeManifest({
      featureId: name,
      files: [{ path: 'spec.md', text: read('spec.md') }],
    });
    const manifest: any = promoteManifest({
      bootstrapManifest,
      policy: Policy.parse({}),
      accepted: 'all',
    }).verifiedManifest;
    const plan = readPlan(read('plan.json'), 'plan.json');
    const [enforced, reported] = ['enforce', 'report_only'].map((mode) =>
      admitPlan({
        plan,
        previous: null,
        manifest,
        policy: Policy.parse({ mode }),
        manifestRequired: true,
        excused: new Set(),
      }),
    );
    const { entries, rollup } = computeAudit(factsOf({ manifest, plan, ...expected.change }));

    const lines = entries.map(({ source }) => source.line);
    const ratios = [rollup.traceability_ratio, rollup.implementation_ratio, rollup.verification_ratio];
    const faults = {
      'false positives': lines.filter((line) => !expected.lines.includes(line)).length,
      'false negatives': expected.lines.filter((line: number) => !lines.includes(line)).length,
      'status drift': entries.filter(({ status }, index) => status !== expected.statuses[index]).length,
      'ratio drift': ratios.map((ratio, index) => (ratio ?? -1) - (expected.ratios[index] ?? -1)).join(' / '),
    };
    metrics[name] = {
      obligations: rollup.total_obligations,
      'missing trace': enforced.summary.missing_trace_entries,
      'invalid trace': enforced.summary.invalid_trace_entries,
      'report-only findings': reported.findings.length,
      ...faults,
    };

    expect(faults).toEqual({
      'false positives': 0,
      'false negatives': 0,
      'status drift': 0,
      'ratio drift': '0 / 0 / 0',
    });
    expect(bootstrapManifest).toEqual(JSON.parse(read('spec.manifest.json')));
    expect(enforced.rejection?.code ?? null).toBe(expected.rejection);
    expect([reported.rejection, reported.findings.length]).toEqual([null, expected.report_only_findings]);
  },
);

afterAll(() => console.table(metrics));
