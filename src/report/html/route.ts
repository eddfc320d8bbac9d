import { useEffect, useState } from 'preact/hooks';

export interface Route {
  feature?: string;
  obligation?: string;
}

export const hrefOf = (route: Route): string => `#${new URLSearchParams(Object.entries(route))}`;

const currentRoute = (): Route => Object.fromEntries(new URLSearchParams(globalThis.location?.hash.slice(1)));

/** The place in the page is kept in the address, so that links, reloads and the back button work. */
export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
