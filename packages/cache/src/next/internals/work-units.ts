// How Next.js says which cached value the running code is making. It calls each a work unit.
import { workAsyncStorage } from "next/dist/server/app-render/work-async-storage.external.js";
import workUnits from "next/dist/server/app-render/work-unit-async-storage.external.js";
import type { CacheHandlerValue, Data } from "./pages.ts";

export interface WorkUnit {
  type: string;
  phase?: string;
  /** Of a `'use cache'` call, or of a page or route handler that is being prerendered. Next.js passes them outwards. */
  tags?: string[] | null;
}

type Run = (unit: WorkUnit, callback: (...args: unknown[]) => unknown, ...args: unknown[]) => unknown;

const storage = workUnits.workUnitAsyncStorage as unknown as { getStore(): WorkUnit | undefined; run: Run };

export const currentUnit = (): WorkUnit | undefined => storage.getStore();

/** Stands for a request of the App Router. The Pages Router has none. */
export const currentWork = (): object | undefined => workAsyncStorage.getStore();

/** Leaves Next.js's own context, and keeps any other, such as a tracer's. */
export const outsideRequest = <T>(work: () => T): T =>
  workAsyncStorage.run(undefined as never, () => storage.run(undefined as never, work) as T);

/** In a Server Action, it has the browser drop the pages that its router keeps, as `revalidateTag` does. */
export function refreshRouter(): void {
  const work = workAsyncStorage.getStore();
  // It is a flag in Next.js 15. In 16, this number means that both static and dynamic data have changed.
  if (work && currentUnit()?.phase === "action") work.pathWasRevalidated = 1;
}

export const takesTags = (unit: WorkUnit): boolean => unit.tags !== undefined;

/** Such a unit has no tags, and nothing in it says under which key its result will be stored. */
export const isUnstableCache = (unit: WorkUnit): boolean => unit.type === "unstable-cache";

/** What `unstable_cache` stores has the shape of a `fetch` with no URL. Its body is the JSON of the result. */
export function unstableCacheData(data: Data | undefined) {
  return data?.kind === "FETCH" && data.data.url === "" ? data.data : undefined;
}

/** Lets `around` run each unit's callback, once Next.js has made the unit the current one. */
export function aroundUnits(
  around: (unit: WorkUnit, run: () => unknown, outer: WorkUnit | undefined) => unknown,
): void {
  const run = storage.run.bind(storage);
  storage.run = (unit, callback, ...args) => {
    if (!unit) return run(unit, callback, ...args);
    const outer = currentUnit();
    return run(unit, () => around(unit, () => callback(...args), outer));
  };
}

const observed = new WeakSet<object>();

/** Under Cache Components, a render keeps copies of its data, and reads those without asking the cache handler. */
export function observeDataReads(onRead: (data: Data | undefined) => void): void {
  const cache = workAsyncStorage.getStore()?.incrementalCache;
  const prototype =
    cache && (Object.getPrototypeOf(cache) as { get(...args: unknown[]): Promise<CacheHandlerValue | null> });
  if (!prototype || observed.has(prototype)) return;
  observed.add(prototype);
  const { get } = prototype;
  prototype.get = async function (...args) {
    const found = await get.apply(this, args);
    onRead(found?.value);
    return found;
  };
}

const USE_CACHE_HANDLERS = Symbol.for("@next/cache-handlers-map");

/** Each `'use cache'` call first looks up its handler, even if it then joins another call and never uses it. */
export function observeUseCacheCalls(onCall: () => void): void {
  const handlers = (globalThis as { [USE_CACHE_HANDLERS]?: Map<string, unknown> })[USE_CACHE_HANDLERS];
  if (!handlers || observed.has(handlers)) return;
  observed.add(handlers);
  handlers.get = (kind) => {
    onCall();
    return Map.prototype.get.call(handlers, kind);
  };
}
