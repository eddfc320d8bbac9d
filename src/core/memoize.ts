/** For a pure function of a text that is asked about again and again. It forgets all once it knows `most` texts. */
export function memoize<Result>(compute: (text: string) => Result, most = 1000): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (results.has(text)) return results.get(text) as Result;
    if (results.size === most) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
