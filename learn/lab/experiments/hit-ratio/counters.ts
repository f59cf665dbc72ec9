import type { Redis } from "ioredis";

/** Redis's own figures as they are now, by their names in `INFO`. `CONFIG RESETSTAT` sets the counts to zero. */
export async function readCounters(redis: Redis): Promise<(name: string) => number> {
  const info = await redis.info();
  return (name) => Number(new RegExp(`^${name}:(?:count=)?(\\d+)`, "m").exec(info)?.[1] ?? 0);
}
