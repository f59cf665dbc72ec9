const size = (value: unknown): number => Number.parseFloat(String(value)) || 0;

/**
 * Several runs' results as one, with the median in the place of each figure, "97%" included. Where the runs differ in
 * shape, as two timelines may, the first one stands.
 */
export function medianOf<T>(runs: T[]): T {
  const [first] = runs as [T];
  if (typeof first !== "object" || first === null)
    return runs.toSorted((a, b) => size(a) - size(b))[runs.length >> 1] as T;
  const keys = Object.keys(first) as (keyof T)[];
  if (runs.some((run) => Object.keys(run ?? {}).join() !== keys.join())) return first;
  const entries = keys.map((key) => [key, medianOf(runs.map((run) => run[key]))] as const);
  return (Array.isArray(first) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as T;
}
