import { join } from "node:path";
import { connect, connectOrm } from "@/db/client";
import { migrate } from "@/db/migrate";
import { allowForPooler } from "@/db/pooler";
import { Cache, Trust } from "@/lib/cache";
import { Relay } from "@/lib/invalidation/relay";
import { createLog } from "@/lib/platform/log";
import { createMetrics } from "@/lib/platform/metrics";
import { ROOT } from "@/lib/platform/paths";
import type { Settings } from "@/lib/platform/settings";
import { connectRedis } from "./redis";
import type { Shop } from "./services";

/** Migrates, connects and starts the relay. It opens at most 24 connections to PostgreSQL, as it needs them. */
export async function openShop(settings: Settings): Promise<Shop> {
  if (!settings.DATABASE_URL || !settings.REDIS_URL) throw new Error("An origin needs DATABASE_URL and REDIS_URL");
  const databaseUrl = await allowForPooler(settings.DATABASE_URL);
  const log = createLog(settings.LOG_LEVEL);

  const patient = connect(databaseUrl, { max: 1, query_timeout: 0 });
  const applied = await migrate(patient, join(ROOT, "db/migrations")).finally(() => patient.end());
  if (applied.length > 0) log.info({ applied }, "migrated");

  const trust = new Trust();
  const metrics = createMetrics(trust);
  const redis = connectRedis(settings.REDIS_URL, log);
  const cache = new Cache(redis, { namespace: "cho-pho", trust, observer: metrics.observer });
  const relay = new Relay({ sql: connect(databaseUrl, { max: 1, query_timeout: 3 }), cache, trust, settings, log });
  return {
    settings,
    sql: connect(databaseUrl, { max: 10 }),
    writer: connect(databaseUrl, { max: 8, queue_timeout: 10 }),
    orm: connectOrm(databaseUrl, { max: 4 }),
    redis,
    cache,
    relay,
    log,
    metrics,
    parts: new Map(),
  };
}

export async function closeShop({ relay, redis, sql, writer, orm }: Shop): Promise<void> {
  await relay.stop();
  redis.disconnect();
  await Promise.all([sql, writer, orm.$client].map((pool) => pool.end({ timeout: 2 })));
}
