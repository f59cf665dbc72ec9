import { Redis } from "ioredis";
import { REDIS_OPTIONS } from "@/lib/cache";
import type { Log } from "@/lib/platform/log";
import { parseRedisUrl } from "@/lib/redis-url";

/** Connects in the background and keeps reconnecting. The shop works without Redis meanwhile. */
export function connectRedis(url: string, log: Log): Redis {
  const redis = new Redis({ ...REDIS_OPTIONS, ...parseRedisUrl(url) });
  let away = false;
  redis.on("error", (err) => {
    if (!away) log.warn({ err }, "Redis is away; reading from PostgreSQL");
    away = true;
  });
  redis.on("ready", () => {
    if (away) log.info("Redis is back");
    away = false;
  });
  return redis;
}
