import { DiffList } from './diff.tsx';
import { FeaturePage } from './feature.tsx';
import { useRoute } from './route.ts';
import type { ObligationView, ReportData } from './view.ts';

export function Report({ view, files, diffs }: ReportData) {
  function diffOf(obligation: ObligationView) {
    const { files: indexes = [], more = 0 } = diffs[view.obligations.indexOf(obligation)] ?? {};
    return (
      <DiffList label={obligation.label} diffs={{ files: indexes.flatMap((index) => files[index] ?? []), more }} />
    );
  }
  return (
    <>
      <header class="top">
        <span class="brand">Surety</span>
        <span class="muted">Audit report</span>
      </header>
      <main>
        <FeaturePage view={view} obligation={useRoute().obligation} diffOf={diffOf} />
      </main>
    </>
  );
}
