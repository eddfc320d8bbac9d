import * as z from 'zod';
import { sha256 } from '../hash.ts';
import { ContractError } from './contract-error.ts';

export const Severity = z.enum(['critical', 'high', 'medium', 'low']);

export const FINDING_ID = /^REV-\d{3,}$/;

/** A reviewer's finding without its words, which may not enter history. */
export const FindingDigest = z.object({
  /** The id that the reviewer echoed. */
  id: z.string().optional(),
  hash: z.string(),
  severity: Severity,
  blocks: z.boolean(),
});
export type FindingDigest = z.infer<typeof FindingDigest>;

export interface LedgerEntry extends Required<FindingDigest> {
  /** `fix_claimed` lasts from a fix until the next review judges it. */
  status: 'open' | 'fix_claimed' | 'resolved' | 'waived';
  /** How often it was reported again after a fix. */
  survivals: number;
}

/** Entries are never removed, so no id is ever reused. */
export type Ledger = readonly LedgerEntry[];

const MOST_SURVIVALS = 2;

export function fingerprintFinding(finding: {
  id?: string | null;
  title: string;
  path?: string | null;
  severity: z.infer<typeof Severity>;
  blocks_approval: boolean;
}): FindingDigest {
  const id = finding.id?.trim().toUpperCase() ?? '';
  // The line is left out, because a fix moves it.
  const title = finding.title.toLowerCase().replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  const hash = sha256(JSON.stringify([finding.path ?? '', title]));
  return { ...(FINDING_ID.test(id) && { id }), hash, severity: finding.severity, blocks: finding.blocks_approval };
}

/**
 * Enters a review; `ids` has the id of each reported finding, in order. A claimed fix that the review does not dispute
 * is resolved. A finding that nobody fixed keeps its block, whether the review repeats it, softens it or leaves it out.
 */
export function recordReview(ledger: Ledger, reported: readonly FindingDigest[]): { ledger: Ledger; ids: string[] } {
  const entries = new Map(ledger.map((entry) => [entry.id, entry]));
  // A person waived certain words, so an echoed id cannot bring other words under that waiver.
  const echoable = new Set(ledger.filter(({ status }) => status !== 'waived').map(({ id }) => id));
  const idsByHash = new Map(ledger.map(({ hash, id }) => [hash, id]));
  const ids = reported.map(({ id: echoed, hash, severity, blocks }) => {
    const known = idsByHash.get(hash) ?? (echoed && echoable.has(echoed) ? echoed : undefined);
    const id = known ?? `REV-${String(entries.size + 1).padStart(3, '0')}`;
    const entry = entries.get(id) ?? { id, hash, severity, blocks, status: 'open', survivals: 0 };
    idsByHash.set(hash, id);
    entries.set(id, reportedAgain(entry, { hash, severity, blocks }));
    return id;
  });
  const judged = [...entries.values()].map((entry) =>
    entry.status === 'fix_claimed' ? withStatus(entry, 'resolved') : entry,
  );
  return { ledger: judged, ids };
}

function reportedAgain(entry: LedgerEntry, report: Omit<FindingDigest, 'id'>): LedgerEntry {
  if (entry.status === 'waived') return entry;
  if (entry.status === 'open') return { ...entry, ...report, blocks: entry.blocks || report.blocks };
  return { ...entry, ...report, status: 'open', survivals: entry.survivals + 1 };
}

/** Notes a commit that claims to fix every open finding. They block until a review agrees. */
export function claimFixed(ledger: Ledger): Ledger {
  return ledger.map((entry) => (entry.status === 'open' ? withStatus(entry, 'fix_claimed') : entry));
}

export function waiveFinding(ledger: Ledger, id: string): Ledger {
  if (!ledger.some((entry) => entry.id === id)) {
    throw new ContractError(`No review has reported ${id}.`, { next: '`surety status` lists the open findings.' });
  }
  return ledger.map((entry) => (entry.id === id ? withStatus(entry, 'waived') : entry));
}

export const openFindings = (ledger: Ledger): LedgerEntry[] =>
  ledger.filter(({ status }) => status === 'open' || status === 'fix_claimed');

export const blockingFindings = (ledger: Ledger): LedgerEntry[] => openFindings(ledger).filter(({ blocks }) => blocks);

/** Blocking findings that have survived two fixes. One of them stops the cycle. */
export const stubbornFindings = (ledger: Ledger): LedgerEntry[] =>
  blockingFindings(ledger).filter(({ status, survivals }) => status === 'open' && survivals >= MOST_SURVIVALS);

const withStatus = (entry: LedgerEntry, status: LedgerEntry['status']): LedgerEntry => ({ ...entry, status });
