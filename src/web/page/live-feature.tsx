import { DiffList } from '../../report/html/diff.tsx';
import { FeaturePage } from '../../report/html/feature.tsx';
import { useShortcut } from '../../report/html/parts.tsx';
import { hrefOf } from '../../report/html/route.ts';
import type { Diffs, FeatureView } from '../../report/html/view.ts';
import { Actions, Reply, Waiver } from './actions.tsx';
import { featurePath, useLive } from './client.ts';
import { Log } from './log.tsx';
import { Problem } from './problem.tsx';
import { Receipt, useActor } from './use-actor.tsx';

export function LiveFeature({ feature, obligation }: { feature: string; obligation?: string }) {
  const { data: view, error } = useLive<FeatureView>(featurePath(feature));
  const actor = useActor(feature);
  useShortcut('Escape', () => obligation || location.assign(hrefOf({})));
  if (!view) return <Problem error={error} />;
  const isAsked = view.row.outcome === 'needs_human' && view.run?.questions.length;
  return (
    <>
      <Problem error={error} />
      <FeaturePage
        view={view}
        obligation={obligation}
        diffOf={({ obligation_id, label }) => (
          <Diff
            key={view.audit?.head_sha}
            label={label}
            path={`${featurePath(feature)}/diffs/${encodeURIComponent(obligation_id)}`}
          />
        )}
        live={{
          actions: <Actions view={view} actor={actor} />,
          reply: isAsked ? <Reply actor={actor} /> : null,
          log: <Log feature={feature} />,
          waiver: (target, name = target) => <Waiver key={target} target={target} name={name} actor={actor} />,
        }}
      />
      <Receipt actor={actor} />
    </>
  );
}

function Diff({ path, label }: { path: string; label: string }) {
  const { data, error } = useLive<Diffs>(path, { once: true });
  return data ? <DiffList diffs={data} label={label} /> : <Problem error={error} />;
}
