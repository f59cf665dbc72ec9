export { Cache, type Status } from "./cache.ts";
export { type CacheConfig, defineConfig, EVERYTHING, type Rule } from "./config.ts";
export type { Derived, Memo } from "./memory/memo.ts";
export {
  type CacheOptions,
  DEFAULT_TUNING,
  type FamilyOptions,
  type Log,
  type Observer,
  type Read,
} from "./options.ts";
export { configuredEdges, type PurgeSettings } from "./purge/edges.ts";
export type { Family } from "./read/family.ts";
export { connectRedis, REDIS_OPTIONS, type RedisClient } from "./redis/connect.ts";
export { parseRedisUrl } from "./redis/url.ts";
export { track } from "./track/index.ts";
export { TRUST_MS, Trust } from "./trust.ts";
