import { unique } from '../../core/collections.ts';
import { subjectsOf } from '../../core/coverage/subjects.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { nearestName } from '../../core/nearest.ts';
import { holdingAny, normalisePath } from '../../core/plan/paths.ts';
import { linkedFiles, linkFinder } from '../../core/proof/citations/links.ts';
import type { Subject } from '../../core/proof/evidence.ts';
import { resolveSignOffs } from '../../core/sign-offs/resolve.ts';
import { obligationFinder, selectObligations } from '../../core/sign-offs/select.ts';
import { labelOf, type Obligation } from '../../core/spec/manifest.ts';
import { abridge, shellWord } from '../../core/words.ts';
import type { Inputs } from '../inputs.ts';
import { type Catalog, namesIn } from './catalog.ts';

export interface Vetted {
  /** By the obligation's key in the sign-off file. */
  links: Map<string, string[]>;
  /** One for each obligation or test that does not exist. */
  faults: Finding[];
}

/** Looking for the nearest name reads every name, so a long list of faults gets few suggestions. */
const MOST_SUGGESTIONS = 10;

/** Keeps the links whose two ends exist. Whether a test shows anything is for the proof runs to say. */
export function vetLinks(asked: [string, string[]][], { manifest, signOffs }: Inputs, catalog: Catalog): Vetted {
  const { obligations } = manifest;
  const find = obligationFinder(obligations);
  const subjects = subjectsOf(manifest, null, resolveSignOffs(signOffs, manifest), []);
  const subjectOf = new Map(subjects.map((subject) => [subject.obligation, subject]));
  const faults: Finding[] = [];

  function named(reference: string): Obligation[] {
    try {
      return find(reference).length > 0 ? find(reference) : selectObligations(obligations, [reference || '""']);
    } catch (error) {
      if (!(error instanceof SuretyError)) throw error;
      faults.push({ code: error.code, severity: 'note', message: error.message, subject: reference });
      return [];
    }
  }
  const wanted = asked.flatMap(([reference, tests]) =>
    named(reference).map((obligation) => ({
      ...(subjectOf.get(obligation) as Subject),
      links: unique(tests.map((test) => test.trim())),
    })),
  );

  const exists = existenceTest(wanted, catalog);
  const links = new Map<string, string[]>();
  for (const subject of wanted) {
    const { obligation_id } = subject.obligation;
    const label = labelOf(subject.obligation);
    const key = find(label).length === 1 ? label : obligation_id;
    const sound = subject.links.filter((link) => {
      if (exists(subject, link)) return true;
      const text = abridge(link, 200);
      const hint = faults.length < MOST_SUGGESTIONS ? hintFor(text, manifest.feature_id, key, catalog) : '';
      const message = `There is no test or test file "${text}" to link to ${label}.${hint}`;
      faults.push({ code: 'TEST_UNKNOWN', severity: 'note', message, subject: text, obligation_id });
      return false;
    });
    links.set(key, unique([...(links.get(key) ?? []), ...sound]));
  }
  return { links, faults };
}

function hintFor(link: string, featureId: string, key: string, catalog: Catalog): string {
  if (catalog.paths.includes(normalisePath(link) ?? '')) {
    return ` If that file is what it asks for, first run \`surety kind ${shellWord(featureId)} artifact ${shellWord(key)}\`.`;
  }
  const nearest = nearestName(link, namesIn(catalog));
  return nearest ? ` The nearest is "${nearest}".` : '';
}

/** Matches as an audit does, so that a link which is accepted here will count there. */
function existenceTest(wanted: Subject[], { tests, templates, paths, opaqueFiles }: Catalog) {
  // Each link poses as an obligation, so that one pass over the tests says which links were found.
  const posing = wanted.flatMap((subject) =>
    subject.links.map((link) => ({
      ...subject,
      obligation: { ...subject.obligation, obligation_id: link },
      links: [link],
    })),
  );
  const linksTo = linkFinder(posing);
  const found = new Set([...tests, ...templates].flatMap((test) => Object.values(linksTo(test)).flat()));
  const isPresent = holdingAny(paths);
  return (subject: Subject, link: string): boolean =>
    found.has(link) ||
    linkedFiles({ ...subject, links: [link] }).some((file) => opaqueFiles.has(file)) ||
    // These two kinds link to the files that deliver them, and what is removed is no longer there.
    (subject.kind === 'artifact' && isPresent(normalisePath(link) ?? '')) ||
    (subject.kind === 'remove' && link !== '');
}
