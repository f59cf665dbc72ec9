import { Redis } from "ioredis";
import { expect, onTestFinished, test, vi } from "vitest";
import { Cache, REDIS_OPTIONS, Trust } from "../src/index.ts";
import { cached, fresh, keysOf, manualClock, newCache, openCache, SILENT, Source, useRedis } from "./harness.ts";
import { eventually, startLink } from "./servers.ts";

// Nothing may rest on INFO, which some hosted services deny.
const redis = await useRedis(["--rename-command", "INFO", ""]);

async function distrusting(options = {}) {
  const clock = manualClock();
  const trust = new Trust(clock.now);
  const source = new Source();
  trust.confirm(clock.time);
  const family = source.family(await openCache(redis.url, { trust }), options);
  await family.get(1);
  return { clock, trust, source, family };
}

test("Redis is believed for less than a second after the last confirmation", async () => {
  const { clock, source, family } = await distrusting();
  source.value = 2;
  clock.time += 999;
  expect(await family.getMany([1])).toEqual({ values: [1], source: "hit" });
  clock.time += 1;
  expect(await family.getMany([1])).toEqual({ values: [2], source: "miss" });
});

test("with the database away too, Redis's last value is marked unconfirmed, and an uncached one fails", async () => {
  const { clock, source, family } = await distrusting();
  clock.time += 1000;
  source.load = () => Promise.reject(new Error("database down"));
  expect(await family.getMany([1])).toEqual({ values: [1], source: "unconfirmed" });
  await expect(family.get(1)).rejects.toThrow("database down");
  await expect(family.getMany([1, 2])).rejects.toThrow("database down");
});

test("a load that hangs ends in an answer all the same", async () => {
  const { clock, source, family } = await distrusting({ loadTimeoutMs: 50 });
  clock.time += 1000;
  source.paused = true;
  expect((await family.getMany([1])).source).toBe("unconfirmed");
  await expect(family.get(2)).rejects.toMatchObject({ code: "CACHE_LOAD_TIMEOUT" });
});

test("without Redis, loads are bounded, shared only before they start, and shed past the queue", async () => {
  const { clock, source, family } = await distrusting({ concurrency: 1, queueLength: 1, batchSize: 2 });
  clock.time += 1000;
  Object.assign(source, { paused: true, loads: [] });
  const first = family.get(1);
  const running = await source.started(1);

  source.value = 2;
  const queued = Promise.all([family.get(1), family.get(1), family.get(2)]);
  await expect(family.get(3)).rejects.toMatchObject({ code: "CACHE_OVERLOADED" });
  await redis.admin.ping();
  expect(source.loads).toHaveLength(1);

  source.paused = false;
  running.finish();
  expect(await first).toBe(1);
  expect(await queued).toEqual([2, 2, 2]);
  expect(source.loads.map(({ ids }) => ids)).toEqual([[1], [1, 2]]);
});

test("a frozen Redis is given up on, and an invalidation fails loudly and is still kept", async () => {
  const source = new Source();
  const [cache, other] = [0, 1].map(() => newCache(redis.url, { namespace: "frozen" }, REDIS_OPTIONS));
  const [family, elsewhere] = [source.family(cache), source.family(other)];
  await cached(family, 1, 1);
  await cached(elsewhere, 1, 1);

  process.kill(redis.pid(), "SIGSTOP");
  onTestFinished(() => process.kill(redis.pid(), "SIGCONT"));
  source.value = 2;
  await expect(cache.invalidate(["thing:1"])).rejects.toMatchObject({ code: "CACHE_INVALIDATION_FAILED" });
  expect(await family.getMany([1])).toEqual({ values: [2], source: "miss" });

  process.kill(redis.pid(), "SIGCONT");
  await cached(elsewhere, 1, 2);
});

test("a process that is cut off from Redis has stopped serving a value when its invalidation resolves", async () => {
  const link = await startLink(redis.url);
  const source = new Source();
  const writer = await openCache(redis.url, { namespace: "cut" });
  const family = source.family(await openCache(link.url, { namespace: "cut" }, REDIS_OPTIONS));
  onTestFinished(link.close);
  // The first invalidation of a process waits a whole second, which would hide the wait for the other.
  await writer.invalidate(["other"]);
  await cached(family, 1, 1);

  link.cut();
  source.value = 2;
  await writer.invalidate(["thing:1"]);
  expect(family.fromMemory([1])).toBeUndefined();
  expect(await family.get(1)).toBe(2);
  link.mend();
  await cached(family, 1, 2);
});

test("a full Redis still serves hits and takes invalidations", async () => {
  const source = new Source();
  const cache = await openCache(redis.url);
  const family = source.family(cache);
  await family.get(1);
  await redis.admin.config("SET", "maxmemory-policy", "noeviction", "maxmemory", "1");
  onTestFinished(() => redis.admin.config("SET", "maxmemory", "0"));

  source.value = 2;
  expect((await family.getMany([2, 1])).values).toEqual([2, 1]);
  await cache.invalidate(["thing:1"]);
  expect(await family.get(1)).toBe(2);
});

test("values that come back from an old snapshot are misses, even if no process saw the loss", async () => {
  const source = new Source();
  const before = await openCache(redis.url, { namespace: "snapshot" });
  await source.family(before).get(1);
  await redis.admin.save();
  source.value = 2;
  await before.invalidate(["thing:1"]);
  await before.close();

  const pid = redis.pid();
  process.kill(pid, "SIGKILL");
  await vi.waitUntil(() => redis.pid() !== pid, 30_000);
  await eventually(async () => expect(await keysOf(redis.admin, "snapshot", "thing:1")).toHaveLength(1));
  expect(await source.family(await openCache(redis.url, { namespace: "snapshot" })).get(1)).toBe(2);
});

test("a feed that goes back in time on a server that keeps its scripts is replaced", async () => {
  const source = new Source();
  const cache = await openCache(redis.url, { namespace: "rewound" });
  await source.family(cache).get(1);
  const [id, snapshot] = [await redis.admin.hget("rewound:feed", "id"), await redis.admin.dumpBuffer("rewound:feed")];
  source.value = 2;
  await cache.invalidate(["thing:1"]);
  await redis.admin.restore("rewound:feed", 0, snapshot, "REPLACE");

  await eventually(async () => expect(await redis.admin.hget("rewound:feed", "id")).not.toBe(id));
  expect(await source.family(await openCache(redis.url, { namespace: "rewound" })).get(1)).toBe(2);
});

test("values outlast the process that loaded them", async () => {
  const source = new Source();
  const first = await openCache(redis.url, { namespace: "restart" });
  await source.family(first).get(1);
  await first.close();
  const second = await openCache(redis.url, { namespace: "restart" });
  expect(await source.family(second).getMany([1])).toEqual({ values: [1], source: "hit" });
});

test("a cache works as soon as it is made, and ends with its client", async () => {
  const client = new Redis(redis.url, REDIS_OPTIONS);
  const cache = new Cache(client, { namespace: "new", log: SILENT });
  await cache.invalidate(["thing:1"]);
  await fresh(cache);
  const close = vi.spyOn(cache, "close");
  client.disconnect();
  await eventually(() => expect(close).toHaveBeenCalled());
});

test.each([
  [{ redis: "" }, "The cache needs REDIS_URL"],
  [{ redis: "http://:secret@a" }, /^REDIS_URL must be a redis:[^@]*$/],
  [{ redis: "redis://a", database: "mysql://a" }, /^DATABASE_URL must be/],
  [{ redis: "redis://a", database: undefined, config: { tables: {} } }, /DATABASE_URL is not set/],
  [{ redis: "redis://a", purge: { urls: ["edge:80"] } }, /^PURGE_URLS must list/],
])("%j is refused by name", (options, message) => expect(() => new Cache(options)).toThrow(message));
