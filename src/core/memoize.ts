/** A server reads many specs, so what is remembered is dropped once it has grown this large. */
const MOST_REMEMBERED = 1000;

/** For a pure function of a short text that is asked about again and again. */
export function memoize<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (results.has(text)) return results.get(text) as Result;
    if (results.size === MOST_REMEMBERED) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
