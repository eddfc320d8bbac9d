import type { Audit } from '../../core/coverage/audit.ts';
import { reportHtml } from '../../report/html.ts';
import { lastManifest } from '../feature-files.ts';
import { enter, type Place } from '../operations/place.ts';
import { diffsWithin } from './diffs.ts';
import { auditView } from './feature.ts';
import { pageAssets } from './page-assets.ts';

/** An audit as one HTML file that needs no server and no network. */
export async function auditHtml(audit: Audit, place: Place = {}): Promise<string> {
  const { repo } = await enter(place);
  const view = auditView(audit, lastManifest(repo.root, audit.feature_id));
  const all = await diffsWithin(
    repo,
    audit,
    view.obligations.map(({ places }) => places),
  );

  // Many obligations share a file, and the report holds it once.
  const files = [...new Map(all.flatMap(({ files }) => files).map((file) => [file.path, file])).values()];
  const indexes = new Map(files.map(({ path }, index) => [path, index]));
  const diffs = all.map(({ files, more }) => ({ files: files.flatMap(({ path }) => indexes.get(path) ?? []), more }));
  return reportHtml(pageAssets('report'), { view, files, diffs });
}
