import type { Change } from '../change.ts';
import type { Config } from '../config/config.ts';
import type { Finding } from '../finding.ts';
import type { Plan } from '../plan/plan.ts';
import type { Evidence } from '../proof/evidence.ts';
import type { ResolvedSignOffs } from '../sign-offs/resolve.ts';
import type { Manifest } from '../spec/manifest.ts';

/** All that an audit may use. No agent's word is among it, except the plan that is being judged. */
export interface Facts {
  specPath: string;
  manifest: Manifest;
  /** The policy wants a verified manifest for this spec. */
  manifestRequired: boolean;
  /** Obligations that the base enforces, under today's ids. Editing the spec does not make them advisory. */
  enforcedAtBase: ReadonlySet<string>;
  config: Config;
  signOffs: ResolvedSignOffs;
  plan: Plan | null;
  /** Obligations of slices that are still to be built. They are no gap yet, and nobody has let them go. */
  later?: ReadonlySet<string>;
  base: string;
  head: string;
  /** The diff, less the spec and the files that belong to it. */
  changes: Change[];
  /** Whether a file, folder or glob of the plan holds anything at head. */
  exists: (place: string) => boolean;
  evidence: Evidence;
  /** What was found while the facts were gathered. */
  findings: Finding[];
}
