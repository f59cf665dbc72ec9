import { Cache } from "@cho-pho/cache";
import { Redis } from "ioredis";
import { connect, type Sql } from "@/db/client";
import { closeServices, openServices } from "@/lib/origin/open";
import type { Services } from "@/lib/origin/services";
import { readSettings } from "@/lib/platform/settings";
import type { Defer } from "@/lib/system/clean-up";
import type { Stores } from "./stores";
import { until } from "./time";

/** What one server process has: the real shop with its relay, and connections for the other ways. */
export interface App {
  shop: Services;
  redis: Redis;
  /** The shop's cache with no relay behind it and no memory tier in front. */
  cache: Cache;
  /** A new pool whose connections are already open. */
  pool(connections: number): Promise<Sql>;
}

export async function openApp(env: Stores["env"], defer: Defer): Promise<App> {
  const shop = await openServices(readSettings({ ...env, LOG_LEVEL: "silent" }));
  // Commands report a dead Redis by failing.
  const redis = new Redis(env.REDIS_URL, { retryStrategy: null }).on("error", () => {});
  const cache = new Cache(redis, { namespace: "lab", memoryBytes: 0, log: shop.log });
  defer(() => closeServices(shop));
  defer(() => cache.close().then(() => redis.disconnect()));
  await until(() => cache.status.fresh && shop.cache.status.fresh);
  return {
    shop,
    redis,
    cache,
    async pool(max) {
      const sql = connect(env.DATABASE_URL, { max, max_pipeline: 1, connect_timeout: 60, query_timeout: 0 });
      defer(() => sql.end({ timeout: 1 }));
      const connections = await Promise.all(Array.from({ length: max }, () => sql.reserve()));
      for (const connection of connections) connection.release();
      return sql;
    },
  };
}
