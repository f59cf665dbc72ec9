import type { Cache } from "../cache.ts";
import type { CacheMetrics } from "../metrics.ts";

/** What the handlers share with the app's own code. That code is bundled, so it can find this only on `globalThis`. */
export interface Runtime {
  cache: Cache;
  metrics: CacheMetrics;
  /** Does what `revalidateTag` asks for. `expire` is how many seconds the old values may still be served. */
  revalidate(tags: string[], durations?: { expire?: number }): Promise<void>;
}

export const RUNTIME = Symbol.for("@cho-pho/cache/next");

export const shared = globalThis as { [RUNTIME]?: Runtime };
