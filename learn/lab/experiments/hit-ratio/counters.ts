import type { Redis } from "ioredis";

export interface Counters {
  hits: number;
  misses: number;
  expired: number;
  evicted: number;
  /** Writes refused for want of memory. */
  refused: number;
  usedBytes: number;
}

/** Redis's own figures. `CONFIG RESETSTAT` sets the counts to zero. */
export async function readCounters(redis: Redis): Promise<Counters> {
  const info = await redis.info();
  const field = (name: string): number => Number(new RegExp(`^${name}:(?:count=)?(\\d+)`, "m").exec(info)?.[1] ?? 0);
  return {
    hits: field("keyspace_hits"),
    misses: field("keyspace_misses"),
    expired: field("expired_keys"),
    evicted: field("evicted_keys"),
    refused: field("errorstat_OOM"),
    usedBytes: field("used_memory"),
  };
}
