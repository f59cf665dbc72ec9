import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import { Redis } from "ioredis";
import { connect } from "@/db/client";
import { type Env, removeDir, startStack, tempDir } from "@/tests/support/launch";
import { startSentinelGroup } from "@/tests/support/sentinel";
import { priceKey, readThrough } from "../baseline/cache-aside";
import { repriceBySql } from "./clients";
import { endure, type Report } from "./endure";
import { FAULTS, failOver, restoreOldSnapshot, type Target } from "./faults";
import { check, OLD_PRICE, type Verdict } from "./history";
import { PRODUCTS, Traffic } from "./traffic";

/** Two origins, and pages that expire within the drill. */
const SHOP = { ORIGINS: "2", CATALOG_SIZE: String(PRODUCTS), PAGE_TTL: "1", PAGE_SWR: "1" };

async function onStack<T>(env: Env, holdMs: number, work: (target: Target) => Promise<T>): Promise<T> {
  const stack = await startStack({ ...SHOP, ...env });
  const sql = connect(stack.databaseUrl);
  const redis = new Redis(stack.redisUrl, { lazyConnect: true, maxRetriesPerRequest: null }).on("error", () => {});
  try {
    return await work({ stack, sql, redis, holdMs });
  } finally {
    redis.disconnect();
    await sql.end({ timeout: 1 });
    await stack.stop();
  }
}

/** The usual pattern, which deletes after each commit, through one of the same faults. The checker must catch it. */
async function cacheAside(target: Target): Promise<Verdict> {
  const { sql, redis } = target;
  await sql`UPDATE products SET price = ${OLD_PRICE}`;
  const traffic = new Traffic();
  for (const _ of [1, 2]) traffic.addReader((ids) => readThrough(redis, sql, ids));
  await sleep(500);
  traffic.addWriter("app", (id) => repriceBySql(sql, id).then(() => redis.del(priceKey(id))));
  await restoreOldSnapshot(target);
  await sleep(2 * TRUST_MS);
  await traffic.stop();
  return check(traffic.history);
}

export function drillFaults(holdMs: number, EDGE = "embedded"): Promise<Report & { control: Verdict }> {
  return onStack({ EDGE }, holdMs, async (target) => ({
    ...(await endure(target, FAULTS)),
    control: await cacheAside(target),
  }));
}

export async function drillFailover(EDGE = "embedded"): Promise<Report> {
  const dir = tempDir();
  const group = await startSentinelGroup(dir);
  try {
    return await onStack({ EDGE, REDIS_URL: group.url }, 0, (target) =>
      endure(target, { "Sentinel failover": () => failOver(group) }),
    );
  } finally {
    await group.stop();
    removeDir(dir);
  }
}
