import picomatch from 'picomatch/posix.js';

/** The path as git writes it, `.` for the top folder, or null when it leaves the repository's files. */
export function normalisePath(path: string): string | null {
  const text = path.trim().replaceAll('\\', '/').normalize();
  if (/^(\/|~\/|[a-z]:\/)/i.test(text) || text.includes('\0')) return null;
  const parts: string[] = [];
  for (const part of text.split('/')) {
    if (part.toLowerCase() === '.git' || (part === '..' && parts.pop() === undefined)) return null;
    if (part !== '' && part !== '.' && part !== '..') parts.push(part);
  }
  return parts.join('/') || '.';
}

/** `a/b/c`, `a/b`, `a` */
export function* withFolders(path: string): Generator<string> {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) yield path.slice(0, end);
}

/** A test for paths that lie in any of these files, folders and globs. */
export function within(places: readonly string[]): (path: string) => boolean {
  const named = new Set(places);
  if (named.has('.')) return () => true;
  // Brackets and parentheses are ordinary in file names, so only `*` makes a glob.
  const globs = places.filter((place) => place.includes('*'));
  const matchesGlob = globs.length > 0 ? picomatch(globs, { dot: true }) : () => false;
  return (path) => [...withFolders(path.normalize())].some((place) => named.has(place)) || matchesGlob(path);
}

/** A test for files, folders and globs that hold any of these paths. */
export function holdingAny(paths: readonly string[]): (place: string) => boolean {
  const places = new Set(paths.flatMap((path) => [...withFolders(path.normalize())]));
  return (place) => places.has(place) || (place.includes('*') && paths.some(within([place])));
}
