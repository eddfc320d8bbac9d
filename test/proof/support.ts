import type { Obligation } from '../../src/core/spec/manifest.ts';

export const obligation = (sourceId: string | null, more: Partial<Obligation> = {}): Obligation => ({
  obligation_id: `OBL-for-${sourceId}`,
  source_id: sourceId,
  title: 'It MUST work.',
  category: 'behavior',
  source_ref: 'specs/pricing/spec.md',
  generated_from: { path: 'specs/pricing/spec.md', line: 1 },
  generation_rule: 'test',
  generation_confidence: 'high',
  ...more,
});
