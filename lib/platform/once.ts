/** One value a process. `lib/` is loaded twice, by `server.ts` and by the Next.js bundle, so module state is not. */
export function once<T>(name: string, create: () => T): T {
  const holder = globalThis as Record<symbol, unknown>;
  const key = Symbol.for(`cho-pho.${name}`);
  holder[key] ??= create();
  return holder[key] as T;
}
