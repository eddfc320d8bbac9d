import * as z from 'zod';
import { sha256 } from '../hash.ts';
import { readJson, validate } from '../read-document.ts';
import { doubtsAbout } from './doubts.ts';
import { refuseTooMany } from './limits.ts';
import { ListedObligation, listedObligations, MANIFEST_INVALID } from './listed-obligation.ts';
import { Category, type Manifest, SIDECAR_PROPOSAL_RULE, SIDECAR_RULE } from './manifest.ts';
import { normaliseText } from './markdown/normalise.ts';

const Provenance = z.object({
  generated_from: z.object({ path: z.string(), line: z.int(), heading: z.string() }).partial().optional(),

  advisory: z.boolean().optional(),
});
const Sidecar = z.object({
  manifest_version: z.int().positive().default(1),
  artifact_type: z.enum(['bootstrap', 'verified']).optional(),
  obligations: z.array(Provenance.loose()),
});
const Entries = z.object({ obligations: z.array(ListedObligation.required({ obligation_id: true })) });

type Entry = z.infer<typeof Sidecar>['obligations'][number];

/**
 * A manifest file as a proposal. `promoteManifest` promotes it by itself, unless it says `bootstrap` or is in the
 * form that agentic-orchestrator's agents write.
 */
export function readSidecarManifest(input: { featureId: string; path: string; text: string }): Manifest {
  const { featureId, path } = input;
  const source = { path, text: normaliseText(input.text), errorCode: MANIFEST_INVALID };
  const sidecar = readJson(Sidecar, source);
  refuseTooMany(sidecar.obligations.length, [source]);
  const isProposal = sidecar.artifact_type === 'bootstrap' || sidecar.obligations.some(isAgentWritten);
  const entries = validate(Entries, { obligations: sidecar.obligations.map(inOwnWords) }, source).obligations;

  const listings = entries.map((entry, index) => ({ entry, ...placeOf(sidecar.obligations[index], path) }));
  const obligations = listedObligations(listings, SIDECAR_RULE).map((obligation, index) => {
    const { generated_from, advisory } = sidecar.obligations[index] ?? {};
    const proposed = { generation_rule: SIDECAR_PROPOSAL_RULE, generation_confidence: 'low' } as const;
    return {
      ...obligation,
      generated_from: { ...obligation.generated_from, ...(generated_from?.path && generated_from) },
      ...((isProposal || advisory) && proposed),
    };
  });
  return {
    feature_id: featureId,
    manifest_version: sidecar.manifest_version,
    artifact_type: 'bootstrap',
    spec_sha256: sha256(source.text),
    obligations,
    findings: doubtsAbout(obligations, path).filter(({ code }) => code !== 'SPEC_PROSE_ONLY'),
  };
}

const isAgentWritten = (entry: Entry): boolean => !('title' in entry) && ('name' in entry || 'description' in entry);

const LineRefs = z.array(z.object({ line_start: z.int().positive() }));

/** agentic-orchestrator gives the lines of the spec.md beside its manifest. */
function placeOf(entry: Entry | undefined, path: string): { path: string; line: number } {
  const line = LineRefs.safeParse(entry?.source_refs).data?.[0]?.line_start;
  return line ? { path: path.replace(/[^/]+$/, 'spec.md'), line } : { path, line: 1 };
}

function inOwnWords(entry: Entry): unknown {
  if (!isAgentWritten(entry)) return entry;
  const { obligation_id, name, description, kind, source_refs, verification_hint } = entry;
  const refs = [source_refs].flat().filter((ref) => typeof ref === 'string');
  return {
    obligation_id,
    title: description || name,
    category: Category.safeParse(kind).data,
    source_ref: refs.join(', ') || undefined,
    verification_hint: verification_hint ?? undefined,
  };
}
