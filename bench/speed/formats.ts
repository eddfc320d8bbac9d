import { FORMATS } from '../../src/cli/formats.ts';
import type { Answer } from '../../src/core/answer.ts';
import type { ChangeAudit } from '../../src/core/coverage/change-audit.ts';
import { auditChange } from '../../src/runtime/operations/audit.ts';
import { enterEnvironment } from '../../test/support/project.ts';
import { SPEC, specOf } from '../../test/support/scenario.ts';
import { createBranch, workOn } from '../../test/support/work.ts';
import { median } from './measure.ts';

const SIZES = [10, 1000, 10_000];
const ROUNDS = 7;

async function measure(render: (result: Answer<ChangeAudit>) => Promise<string>, result: Answer<ChangeAudit>) {
  const kib = Math.ceil(Buffer.byteLength(await render(result)) / 1024);
  const samples: number[] = [];
  while (samples.length < ROUNDS) {
    const start = performance.now();
    await render(result);
    samples.push(performance.now() - start);
  }
  return `${median(samples).toFixed(1)} ms, ${kib} KiB`;
}

/** The time and size of each format, for real audits in which half of the obligations are tested and half are open. */
export async function benchFormats(): Promise<void> {
  const rows: Record<string, Record<string, string>> = {};
  const home = process.cwd();
  for (const size of SIZES) {
    const project = createBranch({ files: { [SPEC]: specOf(size) } });
    project.commit(workOn(...Array.from({ length: size / 2 }, (_, index) => index + 1)));
    const leave = enterEnvironment(project);
    process.chdir(project.root);
    try {
      const result = await auditChange({ spec: SPEC });
      if (result.data.audits[0].rollup.verified_count !== size / 2) throw new Error(result.error?.message);
      for (const [name, render] of Object.entries(FORMATS)) {
        rows[name] = { ...rows[name], [`${size} obligations`]: await measure(render, result) };
      }
    } finally {
      process.chdir(home);
      leave();
      project.remove();
    }
  }
  console.table(rows);
}
