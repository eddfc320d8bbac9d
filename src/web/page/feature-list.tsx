import { groupBy } from '../../core/collections.ts';
import { count } from '../../core/words.ts';
import { CoverageBar } from '../../report/html/coverage.tsx';
import { Filter, matcher, Section, Sentence, Title, useFirst } from '../../report/html/parts.tsx';
import { hrefOf } from '../../report/html/route.ts';
import { costOf, OutcomeStatus, standingOf } from '../../report/html/status.tsx';
import type { FeatureRow } from '../../report/html/view.ts';
import { useLive } from './client.ts';
import { Problem } from './problem.tsx';

const GROUPS = ['Needs a person', 'Ready to merge', 'Under way', 'Done'] as const;

function groupOf({ attention, outcome }: FeatureRow): (typeof GROUPS)[number] {
  if (attention) return 'Needs a person';
  if (outcome === 'ready') return 'Ready to merge';
  return outcome === 'merged' || outcome === 'audited' ? 'Done' : 'Under way';
}

export function FeatureList({ query, setQuery }: { query: string; setQuery(query: string): void }) {
  const { data: rows, error } = useLive<FeatureRow[]>('/api/features');
  if (!rows) return <Problem error={error} />;
  const matches = matcher(query);
  const groups = groupBy(
    rows.filter((row) => matches(row.feature_id, standingOf(row)[1])),
    groupOf,
  );
  const total = (key: 'cost_usd' | 'tokens') => rows.reduce((sum, row) => sum + row[key], 0);
  const spent = costOf({ cost_usd: total('cost_usd'), tokens: total('tokens') });
  return (
    <>
      <Problem error={error} />
      <header class="heading">
        <Title>Features</Title>
        <span class="muted">{[count(rows.length, 'feature'), spent].filter(Boolean).join(' · ')}</span>
        <div class="actions">
          <Filter label="Filter features" value={query} onChange={setQuery} />
        </div>
      </header>
      {GROUPS.map((title) => groups.has(title) && <Group key={title} title={title} rows={groups.get(title) ?? []} />)}
      {groups.size === 0 && (
        <p class="empty">
          <Sentence text={rows.length > 0 ? 'No feature matches.' : NONE_YET} />
        </p>
      )}
    </>
  );
}

const NONE_YET =
  'Nothing yet. A feature shows here as soon as `surety run <spec>` or `surety audit <spec>` takes it up.';

function Group({ title, rows }: { title: string; rows: FeatureRow[] }) {
  const [shown, more] = useFirst(rows);
  return (
    <Section title={title} tools={<span class="muted">{rows.length}</span>}>
      <ul class="features">
        {shown.map((row) => (
          <Row key={row.feature_id} row={row} />
        ))}
      </ul>
      {more}
    </Section>
  );
}

function Row({ row }: { row: FeatureRow }) {
  const { feature_id, attention, coverage, outcome, conclusion } = row;
  const tag = outcome === 'audited' ? 'audit only' : conclusion === 'verified_with_reservations' && 'with reservations';
  return (
    <li>
      <a href={hrefOf({ feature: feature_id })}>
        <div>
          <b>{feature_id}</b> {tag && <span class="tag">{tag}</span>}
          {attention && (
            <p class="why">
              <Sentence text={attention} />
            </p>
          )}
        </div>
        <OutcomeStatus row={row} />
        <div class="coverage">
          {coverage && <CoverageBar coverage={coverage} />}
          <span class="why">
            {coverage ? `${coverage.verified_count} of ${coverage.total_obligations} verified` : 'not audited yet'}
          </span>
        </div>
        <span class="cost">{costOf(row)}</span>
      </a>
    </li>
  );
}
