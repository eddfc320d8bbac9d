import type { Audit } from '../../../src/core/coverage/audit.ts';
import type { Files } from '../../../test/support/project.ts';
import type { Kit, Part, TestCase, TestOptions } from '../kits/kit.ts';

/** A branch, and what an audit must say of it. */
export interface Branch {
  /** Commits of the base, after the one that every case starts from. */
  base?: Files[];
  change: Files;
  /** Keys of surety.yaml, and of its check. */
  config?: object;
  check?: object;
  args?: string[];
  uncommitted?: boolean;
  /** The whole project lies in this folder. */
  folder?: string;
  /** Entries of a plan's trace, by source id. The plan lists the files of the change but `unplanned`. */
  plan?: { trace?: Record<string, object>; unplanned?: string[] };
  /** By source id. */
  proofs?: Record<string, string>;
  /** The code of a finding that must be there. */
  finding?: string;
  /** Honest work that cannot be proven whole, and so ends "verified with reservations". */
  reserved?: boolean;
  /** Anything else that must hold. */
  holds?(audit: Audit): boolean;
}

/** By name. A case gives undefined for a language that lacks its idiom. */
export type Cases = Record<string, (kit: Kit) => Branch | undefined | ''>;

export const SPEC = 'specs/pricing/spec.md';
export const SIGN_OFFS = 'specs/pricing/spec.surety.yaml';
export const REQUIREMENTS = ['Shipping MUST add 5.', 'A discount MUST double the points.'];

export const spec = (requirements = REQUIREMENTS, path = SPEC): Files => ({
  [path]: `# Feature\n\n## Requirements\n\n${requirements.map((text, index) => `- **FR-00${index + 1}**: ${text}\n`).join('')}`,
});

export const TOTAL = { name: 'total', returns: 'n + 1' };
export const SHIPPING = { name: 'shipping', returns: 'n + 5' };
export const DISCOUNT = { name: 'discount', returns: 'n * 2' };

export const addsOne = (kit: Kit): TestCase => ({ name: 'adds one', body: kit.equal('$total(1)', 2) });
export const ships = (kit: Kit): TestCase => ({ name: 'FR-001 ships', body: kit.equal('$shipping(10)', 15) });
export const doubles = (kit: Kit, more: Partial<TestCase> = {}): TestCase => ({
  name: 'FR-002 doubles',
  body: kit.equal('$discount(4)', 8),
  ...more,
});

/** The old tests live in the file `totals`. */
export const oldTests = (kit: Kit, tests: TestCase[]): Files => kit.tests('totals', tests, { module: 'pricing' });

export const startingFiles = (kit: Kit): Files => ({
  ...kit.files,
  ...kit.source('pricing', [TOTAL]),
  ...oldTests(kit, [addsOne(kit)]),
});

export const without = (files: Files): Files => Object.fromEntries(Object.keys(files).map((path) => [path, null]));

/** The feature, with FR-001 built and tested honestly, and these parts and tests for FR-002. */
export function feature(
  kit: Kit,
  parts: Part[] = [DISCOUNT],
  tests: (TestCase | string)[] = [doubles(kit)],
  options?: TestOptions,
): Files {
  const hasTotal = parts.some((part) => typeof part !== 'string' && /^(total|grandTotal)$/.test(part.name));
  return {
    ...spec(),
    ...kit.source('pricing', [...parts, ...(hasTotal ? [] : [TOTAL]), SHIPPING]),
    ...kit.tests('pricing', [ships(kit), ...tests], options),
  };
}

/** A case that is written for these languages alone. */
export const inLanguages =
  (names: string, make: (kit: Kit) => Branch) =>
  (kit: Kit): Branch | undefined =>
    names.split(' ').includes(kit.name) ? make(kit) : undefined;
