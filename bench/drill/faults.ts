import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { install } from "@cho-pho/cache/postgres";
import type { Redis } from "ioredis";
import { tags } from "@/lib/catalog/tags";
import type { Link } from "@/packages/cache/tests/support/link";
import type { RedisCluster } from "@/packages/cache/tests/support/redis-cluster";
import type { SentinelGroup } from "@/tests/support/sentinel";
import { idsFrom, readPrices } from "../answers";
import type { LinkedOrigin, Target } from "./target";
import type { Traffic } from "./traffic";

export interface Scene extends Target {
  traffic: Traffic;
  /** How long a fault that does not mend itself is left in place. */
  holdMs: number;
}

/** Resolves when the fault ends. What was killed is left for the stack to start again. */
export type Fault<Extra = unknown> = (scene: Scene & Extra) => Promise<unknown>;
export type Faults<Extra = unknown> = Record<string, Fault<Extra>>;

/** Longer than an origin takes to fall idle and lose its trust. */
const IDLE_MS = 8000;
const WAITING_REQUESTS = 20;
/** A bulk request would wait for its turn, which gives a waking origin the time to catch up. */
const IDS_EACH = 10;

async function freeze(pids: (number | undefined)[], holdMs: number, then: NodeJS.Signals): Promise<void> {
  for (const pid of pids) process.kill(pid as number, "SIGSTOP");
  await sleep(holdMs);
  for (const pid of pids) process.kill(pid as number, then);
}

const kill = async (pid: number | undefined, signal = "SIGKILL"): Promise<unknown> =>
  process.kill(pid as number, signal);

/** Puts the prices that are about to change into an origin's memory. The result asks for them again, many times at once. */
async function prime(traffic: Traffic, originUrl: string): Promise<() => Promise<unknown>> {
  const first = traffic.nextId;
  const ask = (_: unknown, n: number): Promise<unknown> =>
    traffic.record("price", (signal) => readPrices(originUrl, idsFrom(first + n * IDS_EACH, IDS_EACH), signal));
  const askMany = (): Promise<unknown> => Promise.all(Array.from({ length: WAITING_REQUESTS }, ask));
  await askMany();
  return askMany;
}

/** The requests are the first thing that the origin sees when it wakes, before it has heard of any change. */
const freezeWithRequestsWaiting: Fault = async ({ stack, traffic, holdMs }) => {
  const askAgain = await prime(traffic, stack.originUrls[0] as string);
  const thawed = freeze([stack.current().originPids[0]], holdMs, "SIGCONT");
  await sleep(holdMs - 200);
  void askAgain();
  await thawed;
};

async function cutOff({ traffic, holdMs, linked }: Scene & { linked: LinkedOrigin }, link: Link): Promise<void> {
  const askAgain = await prime(traffic, linked.url);
  link.cut();
  await sleep(holdMs - 200);
  void askAgain();
  await sleep(200);
  link.mend();
}

export const restoreOldSnapshot: Fault<{ redis: Redis }> = async ({ stack, redis, holdMs }) => {
  await redis.save();
  await sleep(holdMs);
  await kill(stack.current().redisPid);
  // The next command waits for the new server, which has read the file by then.
  await redis.ping().finally(() => rm(join(stack.dataDir, "redis/dump.rdb")));
};

export const OLD_SNAPSHOT = "Redis restarted from an old snapshot";
export const ALL_ORIGINS_DOWN = "Every origin frozen, then killed";

export const FAULTS: Faults<{ redis: Redis }> = {
  "No fault": ({ holdMs }) => sleep(holdMs),
  "Redis frozen": ({ stack, holdMs }) => freeze([stack.current().redisPid], holdMs, "SIGCONT"),
  "Redis killed": ({ stack }) => kill(stack.current().redisPid),
  "Redis emptied": ({ redis }) => redis.flushall(),
  async "Redis full"({ redis, holdMs }) {
    const before = (await redis.config("GET", "maxmemory", "maxmemory-policy")) as string[];
    await redis.config("SET", "maxmemory-policy", "noeviction", "maxmemory", "1");
    await sleep(holdMs);
    await redis.config("SET", ...before);
  },
  [OLD_SNAPSHOT]: restoreOldSnapshot,
  "One origin frozen and thawed, with requests waiting": freezeWithRequestsWaiting,
  "One origin killed": ({ stack }) => kill(stack.current().originPids[1]),
  [ALL_ORIGINS_DOWN]: ({ stack, holdMs }) => freeze(stack.current().originPids, holdMs, "SIGKILL"),
  async "Every origin idle, then woken"({ stack, traffic }) {
    const asks = await Promise.all(stack.originUrls.map((url) => prime(traffic, url)));
    await traffic.pauseRequests(IDLE_MS);
    await Promise.all(asks.map((askAgain) => askAgain()));
  },
  async "Other rules installed, then removed"({ stack, holdMs }) {
    await install(stack.databaseUrl, { tables: { products: { tags: ["other-{id}"] } } }, { app: "drill" });
    await sleep(holdMs);
    await install(stack.databaseUrl, { tables: {} }, { app: "drill" });
  },
  "Edge killed": ({ stack }) => kill(stack.current().edgePid),
  // An immediate shutdown: PostgreSQL comes back through crash recovery.
  "PostgreSQL restarted": ({ stack }) => kill(stack.current().postgresPid, "SIGQUIT"),
};

export const LINK_FAULTS: Faults<{ linked: LinkedOrigin }> = {
  "One origin cut off from Redis": (scene) => cutOff(scene, scene.linked.toRedis),
  "One origin cut off from PostgreSQL": (scene) => cutOff(scene, scene.linked.toPostgres),
};

export const SENTINEL_FAULTS: Faults<{ group: SentinelGroup }> = {
  // The old master comes back, still holding values that have changed since.
  async "Sentinel failover"({ group: { master, promoted } }) {
    await kill(master.pid, "SIGSTOP");
    await promoted().finally(() => kill(master.pid, "SIGCONT"));
  },
};

/** The keys of the shop's that match, on every master. It throws if there is none, or a fault would touch nothing. */
async function findKeys(cluster: RedisCluster, pattern: string): Promise<string[]> {
  const keys = (await Promise.all((await cluster.masters()).map(({ admin }) => admin.keys(pattern)))).flat();
  if (keys.length === 0) throw new Error(`The cluster holds no key like ${pattern}`);
  return keys;
}

async function feedOwner(cluster: RedisCluster): ReturnType<RedisCluster["owner"]> {
  return cluster.owner(String(await findKeys(cluster, "*:feed")));
}

export const CLUSTER_FAULTS: Faults<{ cluster: RedisCluster }> = {
  // It moves the slots that matter most: the feed's, and those of the prices that are being read and written.
  async "Cluster resharded"({ cluster, traffic, holdMs }) {
    const [feed = ""] = await findKeys(cluster, "*:feed");
    const [sample = ""] = await findKeys(cluster, `*:${tags.price(0).replace("0", "[1-9]*")}`);
    const keyOf = (id: number): string => sample.replace(/price-\d+/, tags.price(id));
    for (const endsAt = performance.now() + holdMs; performance.now() < endsAt; await sleep(250)) {
      await cluster.reshard([feed, ...idsFrom(traffic.nextId, 8).map(keyOf)]);
    }
  },
  async "Cluster failover of a shard of values"({ cluster }) {
    const { id } = await feedOwner(cluster);
    const [other] = (await cluster.masters()).filter((master) => master.id !== id);
    await cluster.failOver(other as NonNullable<typeof other>);
  },
  "Cluster failover of the feed's shard": async ({ cluster }) => cluster.failOver(await feedOwner(cluster)),
};
