import { featureFolder } from '../../src/store/feature-folder.ts';
import { writeJson } from '../../src/store/files.ts';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, workOn } from '../support/work.ts';

const range = (size: number) => Array.from({ length: size }, (_, index) => index + 1);

/** A real audit of `pricing`, whose last obligation is not built, among copies of a small audit called f1, f2… */
export async function projectOfSize(obligations: number, features: number) {
  const project = createBranch({ files: { [SPEC]: specOf(obligations) } });
  project.commit(workOn(...range(obligations - 1)));
  const { data: audit } = await project.json('audit', SPEC);
  for (const feature_id of range(features - 1).map((n) => `f${n}`)) {
    const copy = { ...audit, feature_id, entries: audit.entries.slice(0, 10) };
    writeJson(`${featureFolder(project.root, feature_id)}/coverage-audit.json`, copy);
  }
  return project;
}
