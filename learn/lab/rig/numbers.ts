/** 1 to `length`, or as many from `first`. */
export function range(length: number, first = 1): number[] {
  return Array.from({ length }, (_, index) => first + index);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

/** The value that `share` of them do not exceed; NaN if there are none. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

/** 1 to `size`, all equally likely. */
export function anyOf(size: number): number {
  return 1 + Math.floor(Math.random() * size);
}

export function mapKeys<Key extends string, Value>(
  keyed: Record<Key, unknown>,
  make: (key: Key, index: number) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keysOf(keyed).map((key, index) => [key, make(key, index)])) as Record<Key, Value>;
}

/** Does `work` for each key in turn, and keeps the results by key. */
export async function forEachKey<Key extends string, Value>(
  keyed: Record<Key, unknown>,
  work: (key: Key, index: number) => Promise<Value>,
): Promise<Record<Key, Value>> {
  const results = {} as Record<Key, Value>;
  for (const [index, key] of keysOf(keyed).entries()) results[key] = await work(key, index);
  return results;
}

export function keysOf<Key extends string>(keyed: Record<Key, unknown>): Key[] {
  return Object.keys(keyed) as Key[];
}
