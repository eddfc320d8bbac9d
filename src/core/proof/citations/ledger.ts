import type { Subject } from '../evidence.ts';
import type { Test } from '../locate.ts';
import type { Declaration } from '../sources/declaration.ts';
import type { Sources } from '../sources/sources.ts';
import { type Attribute, type Attribution, counts } from './attribute.ts';
import type { Named } from './links.ts';

/** The tests that have to do with one obligation. */
export interface Account {
  subject: Subject;
  /** Those that cite it at head, whether they ran or not. */
  tests: Map<Test, Attribution[]>;
  /** Those that have its id and yet do not count. */
  refused: { test: Test; standing: Attribution['standing'] }[];
  /** Those that cited it on the base and were not skipped there. */
  delivered: { name: string; file: string | null; declaration: Declaration | null }[];
}

export const namedOf = (test: Test): Named => ({ ...test, titles: test.declaration?.titles ?? [] });

/** Sorts the tests of head, and of the base, by the obligations that they cite. */
export function openAccounts(
  subjects: Subject[],
  tests: { head: Test[]; old: Test[] },
  attribute: Attribute,
  sources: Sources,
): Account[] {
  const accounts = new Map<string, Account>(
    subjects.map((subject) => [
      subject.obligation.obligation_id,
      { subject, tests: new Map(), refused: [], delivered: [] },
    ]),
  );
  function deliver(test: Named, declaration: Declaration | null, attributions = attribute(test, declaration)) {
    for (const { obligationId, standing } of attributions) {
      const account = accounts.get(obligationId);
      if (standing === 'ours' && account?.subject.inBase)
        account.delivered.push({ name: test.name, file: test.file, declaration });
    }
  }

  for (const test of tests.head.filter(({ standsForFile }) => !standsForFile)) {
    const attributions = attribute(namedOf(test), test.declaration);
    for (const attribution of attributions) {
      const account = accounts.get(attribution.obligationId);
      if (counts(attribution)) account?.tests.set(test, [...(account.tests.get(test) ?? []), attribution]);
      else account?.refused.push({ test, standing: attribution.standing });
    }
    const wasThere = test.file !== null && !sources.changed.has(test.file);
    if (wasThere && test.status !== 'skipped' && !test.declaration?.skipped)
      deliver(namedOf(test), test.declaration, attributions);
  }
  if (subjects.some(({ inBase }) => inBase)) {
    const ran = tests.old.filter(
      ({ standsForFile, status, declaration }) => !standsForFile && status !== 'skipped' && !declaration?.skipped,
    );
    for (const test of ran) deliver(namedOf(test), test.declaration);
    const skipped = new Set(
      tests.old.filter(({ status }) => status === 'skipped').map(({ declaration }) => declaration),
    );
    const reported = new Set(tests.head.map(({ declaration }) => declaration));
    // What no report shows any more: the file was changed or deleted, or something keeps it from running.
    for (const path of new Set([...sources.changed.keys(), ...sources.texts.keys()])) {
      for (const declaration of sources.declaredOnBase(path)) {
        if (!declaration.skipped && !skipped.has(declaration) && !reported.has(declaration))
          deliver(declaration, declaration);
      }
    }
  }
  return [...accounts.values()];
}
