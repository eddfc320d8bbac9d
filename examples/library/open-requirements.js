// Lists what a branch has left to do: node open-requirements.js <spec> [repository]
import { audit, SuretyError } from 'surety';

/** @param {import('surety').AuditEntry} entry */
const describe = ({ source, source_id, obligation_id, next_step }) =>
  `${source.path}:${source.line}  ${source_id ?? obligation_id}  ${next_step}`;

const [spec = 'spec.md', cwd] = process.argv.slice(2);
try {
  // Gaps are an answer, with `ok: false` when they block. Only an audit that cannot be made throws.
  const { ok, data } = await audit({ spec, cwd });
  console.log(`${data.feature_id}: ${data.conclusion}`);
  for (const entry of data.entries.filter(({ gap }) => gap)) console.log(describe(entry));
  process.exitCode = ok ? 0 : 1;
} catch (error) {
  if (!(error instanceof SuretyError)) throw error;
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = error.exitStatus;
}
