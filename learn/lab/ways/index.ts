import { type Cache, DEFAULT_TUNING, type FamilyOptions } from "@cho-pho/cache";
import type { App } from "../rig/app";
import { cacheAside, inProcess, singleFlight, uncached } from "./faulty";
import { labelledKey, type Reader, type Source } from "./sources";

type Way = <Value>(app: App, source: Source<Value>) => Reader<Value>;

/** The lab slows loads down on purpose, so leases and waits last longer than in the shop. */
export const PATIENCE = { leaseMs: 30_000, waitMs: 35_000, loadTimeoutMs: 30_000 };

/** The library's cache, which the shop uses. */
function fenced<Value>(
  cache: Cache,
  source: Source<Value>,
  options?: Partial<FamilyOptions<number, Value>>,
): Reader<Value> {
  const family = cache.family<number, Value>({ version: 1, ...PATIENCE, ...source, ...options });
  return { read: async (ids) => (await family.getMany(ids)).values, peek: (ids) => family.peek(ids) };
}

/** From `plain` to `shop`, each adds one remedy to the one before. */
export const WAYS = {
  uncached: (_, source) => uncached(source),
  inProcess: (_, source) => inProcess(source),
  plain: ({ redis }, source) => cacheAside(redis, source),
  jitter: ({ redis }, source) => cacheAside(redis, source, DEFAULT_TUNING.jitter),
  singleFlight: ({ redis }, source) => singleFlight(cacheAside(redis, source, DEFAULT_TUNING.jitter)),
  lease: ({ cache }, source) => fenced(cache, source, { key: (id) => labelledKey(source, id), earlyRefresh: 0 }),
  earlyRefresh: ({ cache }, source) => fenced(cache, source, { key: (id) => labelledKey(source, id) }),
  // The same under the shop's own keys, which its triggers and relay invalidate.
  shop: ({ shop }, source) => fenced(shop.cache, source),
} satisfies Record<string, Way>;

export type WayName = keyof typeof WAYS;

/** Long enough that nothing expires during a run. */
export const LONG_TTL_MS = DEFAULT_TUNING.ttlMs;

export interface Readers {
  prices: Reader<number>;
  listings: Reader<number[]>;
}
