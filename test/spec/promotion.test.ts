import { describe, expect, test } from 'vitest';
import { Policy } from '../../src/core/config/policy.ts';
import { Manifest } from '../../src/core/spec/manifest.ts';
import { promoteManifest } from '../../src/core/spec/promote.ts';
import { renderInventory } from '../../src/core/spec/render-inventory.ts';
import { readSidecarManifest } from '../../src/core/spec/sidecar.ts';
import { errorOf, lines, manifestOf, obligationsOf } from './support.ts';

const promote = (bootstrapManifest: Manifest, auto_promote: unknown = false, accepted: string[] | 'all' = []) =>
  promoteManifest({
    bootstrapManifest,
    policy: Policy.parse({ auto_promote }),
    accepted: accepted === 'all' ? accepted : new Set(accepted),
  });
const enforced = (promotion: ReturnType<typeof promote>) =>
  promotion.verifiedManifest?.obligations.filter(({ advisory }) => !advisory).map(({ title }) => title);

describe('an inferred manifest', () => {
  const spec = lines('## Requirements', '- Lines add', '- Carts expire after TBD days', '## Step 1: Add a table');
  const manifest = manifestOf(spec);

  test('stays a proposal by default (surety MAN-08)', () => {
    expect(promote(manifest)).toMatchObject({ promoted: false, verifiedManifest: null, promotion_basis: null });
  });

  test('is promoted by policy where it is confident and undoubted, and the rest is named (surety MAN-09)', () => {
    const promotion = promote(manifest, true);
    expect(promotion.promotion_basis).toBe('policy_approved_auto_promotion');
    expect(enforced(promotion)).toEqual(['Lines add']);
    expect(promotion.advisory_findings.at(-1)?.message).toContain(manifest.obligations[2].obligation_id);
    expect(Manifest.parse(promotion.verifiedManifest)).toEqual(promotion.verifiedManifest);
  });

  test("follows the policy's confidence and rules (surety MAN-09)", () => {
    expect(enforced(promote(manifest, { min_confidence: 'medium' }))).toEqual(['Lines add', 'Add a table']);
    expect(enforced(promote(manifest, { min_confidence: 'low', rules: ['implementation_step'] }))).toEqual([
      'Add a table',
    ]);
  });

  test('is promoted by a person, whole or in part (surety MAN-10)', () => {
    expect(enforced(promote(manifest, false, 'all'))).toHaveLength(3);
    const promotion = promote(manifest, false, [manifest.obligations[2].obligation_id]);
    expect([promotion.promotion_basis, enforced(promotion)]).toEqual(['explicit_acceptance', ['Add a table']]);
  });

  test('is not promoted by policy while part of the spec is hidden', () => {
    const promotion = promote(manifestOf(`${spec}\`\`\`\n- More`), true);
    expect(promotion).toMatchObject({ promoted: false, blocking_findings: [{ code: 'SPEC_UNCLOSED_FENCE' }] });
  });

  test('is never promoted when empty', () => {
    expect(promote(manifestOf('Tea is nice.'), true, 'all').promoted).toBe(false);
  });
});

describe('an inventory', () => {
  const inventory = (body: string) => `## Requirements\n- Totals round\n\n## 3. Obligation Inventory\n\n${body}\n`;

  test.each([
    '| ID | Title | Category | Source ref |\n|-|-|-|-|\n| `OBL-001` | Lines add | Endpoint | §2 |',
    '```json\n[{"obligation_id": "OBL-001", "title": "Lines add", "category": "endpoint", "source_ref": "§2"}]\n```',
    '```yaml\nobligations:\n  - {obligation_id: OBL-001, title: Lines add, category: endpoint, source_ref: §2}\n```',
    '```yaml\n- id: OBL-001\n  title: Lines add\n  category: endpoint\n  source_ref: §2\n```',
  ])('promotes by itself, replaces extraction and names what it omits: %j (surety MAN-11)', (body) => {
    expect(promote(manifestOf(inventory(body)))).toMatchObject({
      promotion_basis: 'structured_spec',
      verifiedManifest: {
        obligations: [{ obligation_id: 'OBL-001', title: 'Lines add', category: 'endpoint', source_ref: '§2' }],
      },
      advisory_findings: [{ code: 'SPEC_TEXT_NOT_CAPTURED', line: 2 }],
    });
  });

  test("derives an id where it has none, or only the spec's own", () => {
    expect(obligationsOf(inventory('| ID | Title |\n|-|-|\n| FR-1 | Lines add |'))).toMatchObject([
      { obligation_id: expect.stringMatching(/^OBL-\d+$/), source_id: 'FR-1' },
    ]);
  });

  test.each([
    ['| Title | Category |\n|-|-|\n| A | react_component |', 'spec.md:8: category'],
    ['| ID | Title |\n|-|-|\n| OBL-001 | A |\n| OBL-001 | B |', 'spec.md:9: OBL-001 names two'],
    ['```yaml\n- title: A\n- category: artifact\n```', 'spec.md:8: [1].title: every obligation needs a title'],
    ['```json\n[{"title": "A"\n```', 'spec.md:'],
    ['```yaml\nobligatons:\n  - title: A\n```', 'obligations'],
  ])('refuses %j', (body, message) => {
    expect(errorOf(() => manifestOf(inventory(body)))).toMatchObject({
      code: 'SPEC_MANIFEST_INVALID',
      message: expect.stringContaining(message),
    });
  });

  test('printed and pasted, gives the same obligations', () => {
    const spec = lines(
      '## REMOVED Requirements',
      '### Requirement: FR-1 A | "b": #c',
      '````\n```\nx\n````',
      '#### Scenario: Gone',
      '- **WHEN** asked',
    );
    const essence = (text: string) =>
      obligationsOf(text).map(({ obligation_id, source_id, title, notes, kind, scenarios }) => [
        [obligation_id, source_id, title, notes, kind],
        scenarios?.map((scenario) => scenario.text),
      ]);
    const pasted = `${spec}\n${renderInventory(manifestOf(spec))}`;
    expect(essence(pasted)).toEqual(essence(spec));
    expect(promote(manifestOf(pasted))).toMatchObject({ promotion_basis: 'structured_spec', advisory_findings: [] });
  });
});

describe('a sidecar', () => {
  const read = (value: unknown) =>
    readSidecarManifest({ featureId: 'shop', path: 'spec.manifest.json', text: `\ufeff${JSON.stringify(value)}` });
  const obligations = [{ obligation_id: 'OBL-001', title: 'Lines add', category: 'artifact', source_ref: '§C' }];

  test('promotes by itself', () => {
    expect(promote(read({ obligations }))).toMatchObject({
      promotion_basis: 'structured_spec',
      verifiedManifest: { obligations },
    });
  });

  test('that says bootstrap waits for a person, whatever it claims of its obligations (surety MAN-12)', () => {
    const claims = { generation_rule: 'sidecar_manifest', generation_confidence: 'high' };
    const manifest = read({ artifact_type: 'bootstrap', obligations: [{ ...obligations[0], ...claims }] });
    expect(promote(manifest, { min_confidence: 'low' }).promoted).toBe(false);
    expect(promote(manifest, true, 'all').promotion_basis).toBe('explicit_acceptance');
  });

  test("in agentic-orchestrator's form waits for a person, though it says verified", () => {
    const written = {
      obligation_id: 'OBL-002',
      name: 'add',
      description: 'Lines add',
      kind: 'functional',
      source_refs: ['§1'],
    };
    const manifest = read({ artifact_type: 'verified', obligations: [written] });
    expect(manifest.obligations).toMatchObject([{ obligation_id: 'OBL-002', title: 'Lines add', source_ref: '§1' }]);
    expect(promote(manifest, { min_confidence: 'low' }).promoted).toBe(false);
  });

  test.each([[[]], [{}], [{ obligations: [{ title: 'No id' }] }], [{ obligations: [...obligations, ...obligations] }]])(
    'is refused as %j',
    (value) => expect(errorOf(() => read(value)).code).toBe('SPEC_MANIFEST_INVALID'),
  );
});

test("an obligation of agentic-orchestrator's points at its line in the spec", () => {
  const source_refs = [{ line_start: 5, line_end: 5, heading: 'Requirements' }];
  const text = JSON.stringify({ obligations: [{ obligation_id: 'OBL-001', name: 'add', source_refs }] });
  const path = '.aop/features/f1/spec.manifest.verified.json';
  expect(readSidecarManifest({ featureId: 'f1', path, text }).obligations).toMatchObject([
    { source_ref: '.aop/features/f1/spec.md:5', generated_from: { path: '.aop/features/f1/spec.md', line: 5 } },
  ]);
});
