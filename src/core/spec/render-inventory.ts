import { stringify } from 'yaml';
import type { Manifest } from './manifest.ts';

/** A section to paste into the spec and edit. Read back, it gives the same obligations under the same ids. */
export function renderInventory(manifest: Manifest): string {
  const entries = manifest.obligations.map((obligation) => ({
    obligation_id: obligation.obligation_id,
    source_id: obligation.source_id ?? undefined,
    title: obligation.title,
    category: obligation.category,
    source_ref: obligation.source_ref,
    kind: obligation.kind,
    verification_hint: obligation.verification_hint,
    notes: obligation.notes,
    scenarios: obligation.scenarios?.map(({ title, text }) => ({ title, text })),
  }));
  const blank = [{ title: '[What must be true when the work is done]', category: 'behavior' }];
  const yaml = stringify({ obligations: entries.length > 0 ? entries : blank }, { lineWidth: 0 });
  return `## Obligation Inventory\n\n\`\`\`yaml\n${yaml}\`\`\`\n`;
}
