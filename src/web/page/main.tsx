import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { hrefOf, useRoute } from '../../report/html/route.ts';
import { FeatureList } from './feature-list.tsx';
import { LiveFeature } from './live-feature.tsx';

function Dashboard({ name }: { name: string }) {
  const { feature, obligation } = useRoute();
  // It outlives the list, so that coming back finds the same features.
  const [query, setQuery] = useState('');
  useEffect(() => {
    document.title = `${feature ?? name} · Surety`;
  }, [feature, name]);
  return (
    <>
      <nav class="top" aria-label="Dashboard">
        <span class="brand">Surety</span>
        <span class="muted">{name}</span>
        {feature && <a href={hrefOf({})}>All features</a>}
      </nav>
      <main>
        {feature ? (
          <LiveFeature key={feature} feature={feature} obligation={obligation} />
        ) : (
          <FeatureList query={query} setQuery={setQuery} />
        )}
      </main>
    </>
  );
}

const { name } = JSON.parse(document.getElementById('data')?.textContent ?? '');
render(<Dashboard name={name} />, document.getElementById('root') as HTMLElement);
