import { Cache } from "@cho-pho/cache";
import { connect } from "@/db/client";
import { allowForPooler } from "@/db/pooler";
import { transaction } from "@/db/transaction";
import { openAccounts } from "@/lib/accounts/realms";
import { pictureResizer } from "@/lib/admin/pictures/resizer";
import { adoptTimeZone } from "@/lib/admin/shop/time-zone";
import { CACHE_CONFIG, cachedCatalog, cachedPrices } from "@/lib/cached";
import { openCards } from "@/lib/checkout/payments/stripe";
import { createLog } from "@/lib/platform/log";
import { createMetrics } from "@/lib/platform/metrics";
import { purgeSettings, type Settings } from "@/lib/platform/settings";
import { adoptCurrency } from "@/lib/pricing/stored-currency";
import { crawlSource } from "@/lib/seo/crawl";
import { uploadReader } from "@/lib/uploads/reader";
import { updateSchema } from "./schema";
import type { Services } from "./services";
import { openShopSource } from "./shop";

/** Migrates, connects and starts the cache. It opens at most 26 connections to PostgreSQL, as it needs them. */
export async function openServices(settings: Settings): Promise<Services> {
  if (!settings.DATABASE_URL || !settings.REDIS_URL) throw new Error("An origin needs DATABASE_URL and REDIS_URL");
  const database = await allowForPooler(settings.DATABASE_URL);
  const log = createLog(settings.LOG_LEVEL);
  const applied = await updateSchema(database);
  if (applied.length > 0) log.info({ applied }, "migrated");
  const sql = connect(database, { max: 10 });
  await adoptCurrency(sql, settings.SHOP_CURRENCY);
  await adoptTimeZone(sql, settings.SHOP_TIME_ZONE);

  const metrics = createMetrics(() => cache.status);
  const cache: Cache = new Cache({
    // The shop asks for a Redis with `maxmemory`, which evicts by itself.
    redisBytes: Number.POSITIVE_INFINITY,
    redis: settings.REDIS_URL,
    database,
    config: CACHE_CONFIG,
    purge: { ...purgeSettings(settings), pageLifetime: settings.PAGE_TTL + settings.PAGE_SWR },
    namespace: "cho-pho",
    memoryBytes: settings.CACHE_MEMORY_MB * 2 ** 20,
    frozen: true,
    observer: metrics.cache,
    log,
  });
  const writer = connect(database, { max: 8, queue_timeout: 10 });
  const catalog = cachedCatalog(cache, sql);
  // Better Auth hashes a new password inside its transaction, so a run of sign-ups must not hold the others' connections.
  const accountsPool = connect(database, { max: 4 });
  const [accounts] = await Promise.all([openAccounts(accountsPool, settings), cache.ready()]);
  return {
    settings,
    log,
    metrics,
    sql,
    writer,
    write: (work) => cache.write(() => transaction(writer, work)),
    cache,
    catalog,
    shop: await openShopSource(cache, catalog),
    prices: cachedPrices(cache, sql),
    crawl: crawlSource(sql, catalog, settings.PUBLIC_URL),
    accounts,
    uploads: uploadReader(),
    databaseUrl: database,
    cards: await openCards(settings),
    resizePicture: pictureResizer(),
    wakeJobs() {},
  };
}

export async function closeServices({ cache, sql, writer, accounts }: Services): Promise<void> {
  await cache.close();
  await Promise.all([sql, writer, accounts.sql].map((pool) => pool.end({ timeout: 2 })));
}
