import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import type { Redis } from "ioredis";
import { type Defer, withCleanUp } from "@/lib/system/clean-up";
import { startRedisCluster } from "@/packages/cache/tests/support/redis-cluster";
import type { Env } from "@/tests/support/launch";
import { startSentinelGroup } from "@/tests/support/sentinel";
import { StripeStandIn } from "@/tests/support/stripe";
import { priceKey, readThrough } from "../baseline/cache-aside";
import { tempFolder } from "../example/apps";
import { CARD_FAULTS, type WithStripe } from "./cards";
import { repriceBySql } from "./clients";
import { endure, type Report } from "./endure";
import {
  CLUSTER_FAULTS,
  FAULTS,
  type Faults,
  LINK_FAULTS,
  OLD_SNAPSHOT,
  restoreOldSnapshot,
  SENTINEL_FAULTS,
} from "./faults";
import { check, OLD_PRICE, type Verdict } from "./history";
import { patientRedis, startLinkedOrigin, startTarget, type Target } from "./target";
import { PRODUCTS, Traffic } from "./traffic";

export interface DrillOptions {
  /** How long a fault or a load is left in place. */
  holdMs: number;
  edge?: string;
  /** Picks faults or loads by name. */
  only?: RegExp;
  /** Is told the name of each fault or load as it begins. */
  onBegin?(name: string): void;
}

export function pick<T>(named: Record<string, T>, { only }: DrillOptions): Record<string, T> {
  return Object.fromEntries(Object.entries(named).filter(([name]) => only?.test(name) ?? true));
}

/** Two origins, and pages that expire within the drill. */
const SHOP = { ORIGINS: "2", CATALOG_SIZE: String(PRODUCTS), PAGE_TTL: "1", PAGE_SWR: "1" };

/** Some faults, on a shop of their own. It gives nothing if none of them was picked. */
type Stage = (options: DrillOptions) => Promise<(Report & { control?: Verdict }) | undefined>;

function stage<Extra>(
  faults: Faults<Extra>,
  start: (env: Env, defer: Defer) => Promise<Target & Extra>,
  control?: (target: Target & Extra, holdMs: number) => Promise<Verdict>,
): Stage {
  return async (options) => {
    const picked = pick(faults, options);
    if (Object.keys(picked).length === 0) return undefined;
    return withCleanUp(async (defer) => {
      const target = await start({ ...SHOP, EDGE: options.edge }, defer);
      const report = await endure(target, picked, options);
      return { ...report, control: OLD_SNAPSHOT in picked ? await control?.(target, options.holdMs) : undefined };
    });
  };
}

/** The usual pattern, which deletes after each commit, through one of the same faults. The checker must catch it. */
async function cacheAside(target: Target & { redis: Redis }, holdMs: number): Promise<Verdict> {
  const { sql, redis } = target;
  await sql`UPDATE products SET price = ${OLD_PRICE}`;
  const traffic = new Traffic();
  for (const _ of [1, 2]) traffic.addReader((ids) => readThrough(redis, sql, ids));
  await sleep(500);
  traffic.addWriter("app", (id) => repriceBySql(sql, id).then(() => redis.del(priceKey(id))));
  await restoreOldSnapshot({ ...target, traffic, holdMs });
  await sleep(2 * TRUST_MS);
  await traffic.stop();
  return check(traffic.history);
}

export const STAGES = {
  oneRedis: stage<{ redis: Redis } & WithStripe>(
    { ...FAULTS, ...CARD_FAULTS },
    async (env, defer) => {
      const stripe = await StripeStandIn.start();
      defer(() => stripe.stop());
      const target = await startTarget({ ...env, ...stripe.env }, defer);
      stripe.webhookUrl = `${target.stack.edgeUrl}/api/stripe/webhook`;
      return { ...target, redis: patientRedis(target, defer), stripe };
    },
    cacheAside,
  ),
  links: stage(LINK_FAULTS, async (env, defer) => {
    const target = await startTarget({ ...env, ORIGINS: "1" }, defer);
    const linked = await startLinkedOrigin(target, env, defer);
    return { ...target, originUrls: [...target.originUrls, linked.url], linked };
  }),
  sentinel: stage(SENTINEL_FAULTS, async (env, defer) => {
    const group = await startSentinelGroup(await tempFolder(defer));
    defer(group.stop);
    return { ...(await startTarget({ ...env, REDIS_URL: group.url }, defer)), group };
  }),
  cluster: stage(CLUSTER_FAULTS, async (env, defer) => {
    const cluster = await startRedisCluster(await tempFolder(defer));
    defer(cluster.stop);
    return { ...(await startTarget({ ...env, REDIS_URL: cluster.url }, defer)), cluster };
  }),
};
