/**
 * Creates a value once in each process. Module state would exist twice, because `lib/` is loaded by `server.ts` and
 * again by the Next.js bundle.
 */
export function once<T>(name: string, create: () => T): T {
  const holder = globalThis as Record<symbol, unknown>;
  const key = Symbol.for(`cho-pho.${name}`);
  holder[key] ??= create();
  return holder[key] as T;
}
