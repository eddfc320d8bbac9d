import type { Change } from '../../core/change.ts';
import type { Config } from '../../core/config/config.ts';
import type { EvidenceLevel } from '../../core/config/policy.ts';
import type { Subject } from '../../core/proof/evidence.ts';
import type { Repository } from '../../git/repository.ts';

export interface EvidenceRequest {
  repo: Repository;
  config: Config;
  featureId: string;
  base: string;
  head: string;
  changes: Change[];
  level: EvidenceLevel;
  subjects: Subject[];
  /** Added by an agent, and authorised. They are required. */
  proposedChecks: { name: string; argv: string[] }[];
  /** An intermediate round: only checks of mode `fast` run, and only on the tests that matter. */
  focused: boolean;
  /** Look for a test that fails on the base and passes at head. */
  reproduction: boolean;
  logDir: string;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}
