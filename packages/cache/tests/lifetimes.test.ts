import { expect, test, vi } from "vitest";
import { manualClock, openCache, range, Source, useRedis } from "./harness.ts";
import { eventually } from "./servers.ts";

const redis = await useRedis();

/** A cache with no memory tier, and the commands that it sends about values. */
async function watchRedis() {
  const cache = await openCache(redis.url, { memoryBytes: 0 });
  return { cache, claims: vi.spyOn(cache.redis, "cacheClaimBuffer") };
}

async function setUp(options = {}) {
  const clock = manualClock();
  const source = new Source();
  return { clock, source, family: source.family(await openCache(redis.url, { now: clock.now }), options) };
}

test("a batch costs one load for its misses, and one command when all are hits", async () => {
  const { cache, claims } = await watchRedis();
  const source = new Source();
  const family = source.family(cache);
  await family.get(2);
  expect(await family.getMany([3, 2, 1, 3])).toEqual({ values: [1, 1, 1, 1], source: "miss" });
  expect(source.loads.map(({ ids }) => ids)).toEqual([[2], [3, 1]]);

  claims.mockClear();
  expect((await family.getMany([1, 2, 3])).source).toBe("hit");
  expect(claims).toHaveBeenCalledOnce();
});

test("callers of one turn share commands, and each gets the values that it asked for", async () => {
  const load = async (ids) => new Map(ids.map((id) => [id, -id]));
  const { cache, claims } = await watchRedis();
  const family = cache.family({ version: 1, key: (id) => `own:${id}`, load, earlyRefresh: 0 });
  const asked = range(40).map((caller) => range(caller).map((n) => caller * 100 + n));
  const readAll = () => Promise.all(asked.map((ids) => family.getMany(ids)));
  const expected = (source) => asked.map((ids) => ({ values: ids.map((id) => -id), source }));
  expect(await readAll()).toEqual(expected("miss"));

  claims.mockClear();
  expect(await readAll()).toEqual(expected("hit"));
  const commands = claims.mock.calls.length;
  expect(commands).toBeGreaterThan(1);
  expect(commands).toBeLessThan(10);
});

test("an option that is undefined has its default", async () => {
  const clock = manualClock();
  const source = new Source();
  const cache = await openCache(redis.url, { now: clock.now, jitter: undefined });
  const family = source.family(cache, { ttlMs: undefined, earlyRefresh: 0 });
  const sourceAfter = async (ms) => {
    clock.time += ms;
    return (await family.getMany([1])).source;
  };
  expect([await sourceAfter(0), await sourceAfter(500_000), await sourceAfter(200_000)]).toEqual([
    "miss",
    "hit",
    "miss",
  ]);
});

test("keys filled together expire between 540 and 660 seconds later, spread out", async () => {
  const { clock, source, family } = await setUp({ earlyRefresh: 0 });
  const loadedAfter = async (ms) => {
    source.loads = [];
    clock.time += ms;
    await family.getMany(range(400));
    return source.loads.flatMap(({ ids }) => ids).length;
  };
  expect(await loadedAfter(0)).toBe(400);
  expect(await loadedAfter(539_999)).toBe(0);
  const byHalfway = await loadedAfter(60_001);
  expect(byHalfway).toBeGreaterThan(100);
  expect(byHalfway).toBeLessThan(300);
  expect(await loadedAfter(60_000)).toBe(400 - byHalfway);
});

test("absence is cached, briefly", async () => {
  const { clock, source, family } = await setUp();
  source.value = null;
  await family.get(1);
  source.value = 5;
  expect(await family.getMany([1])).toEqual({ values: [null], source: "hit" });
  clock.time += 5000;
  expect(await family.get(1)).toBe(5);
});

test("a value is kept until its validUntil and no longer", async () => {
  const { clock, source, family } = await setUp({ validUntil: (value) => value });
  source.value = clock.time + 1000;
  await family.get(1);
  clock.time += 999;
  expect((await family.getMany([1])).source).toBe("hit");
  clock.time += 1;
  expect((await family.getMany([1])).source).toBe("miss");
  expect(source.loads).toHaveLength(2);
});

test("a hot key is refreshed once before it expires, while its readers keep hitting", async () => {
  const clock = manualClock();
  const source = new Source();
  const family = source.family(await openCache(redis.url, { now: clock.now, random: () => 0.5 }));
  await family.get(1);
  Object.assign(source, { value: 2, paused: true });

  clock.time += 599_900;
  for (const _ of range(20)) expect(await family.getMany([1])).toEqual({ values: [1], source: "hit" });
  (await source.started(2)).finish();
  await eventually(async () => expect(await family.get(1)).toBe(2));

  clock.time += 1000;
  expect((await family.getMany([1])).source).toBe("hit");
  expect(source.loads).toHaveLength(2);
});

test("variants are stored apart and invalidated together", async () => {
  const source = new Source();
  const cache = await openCache(redis.url);
  const family = source.family(cache, { key: () => "list", variant: (page) => `trang "${page}" đ` });
  await family.get(1);
  source.value = 2;
  expect((await family.getMany([1, 2])).values).toEqual([1, 2]);
  source.value = 3;
  await cache.invalidate(["list"]);
  expect((await family.getMany([1, 2])).values).toEqual([3, 3]);
});

test.each([{}, { frozen: true }])(
  "a miss, a hit in memory and a hit in Redis give the same types (%o)",
  async (options) => {
    const source = new Source();
    const namespace = `types-${options.frozen}`;
    const [a, b] = [await openCache(redis.url, { namespace }), await openCache(redis.url, { namespace })];
    source.value = {
      at: new Date(5),
      big: 2n ** 70n,
      bytes: Buffer.from([0, 10, 255]),
      map: new Map([["đ", undefined]]),
    };
    for (const cache of [a, a, b]) expect(await source.family(cache, options).get(1)).toStrictEqual(source.value);
    expect(source.loads).toHaveLength(1);
  },
);

test("a reader cannot change what the next reader gets", async () => {
  const { source, family } = await setUp();
  source.value = { list: [1] };
  (await family.get(1)).list.push(2);
  (await family.get(1)).list.push(3);
  expect(await family.get(1)).toEqual({ list: [1] });

  const { list } = await source.family(await openCache(redis.url), { frozen: true }).get(1);
  expect(() => list.push(2)).toThrow(TypeError);
});

test("the memory tier answers without Redis, and stays within its size", async () => {
  const source = new Source();
  const cache = await openCache(redis.url, { memoryBytes: 100_000 });
  const family = source.family(cache);
  source.value = "x".repeat(1000);
  expect(family.fromMemory([1])).toBeUndefined();
  for (const id of range(300)) await family.get(id);
  expect(cache.status.memoryBytes).toBeGreaterThan(90_000);
  expect(cache.status.memoryBytes).toBeLessThanOrEqual(100_000);
  expect(family.fromMemory([299, 300])).toEqual([source.value, source.value]);
  expect(family.fromMemory([1, 300])).toBeUndefined();
  expect((await family.getMany([1, 300])).source).toBe("hit");
});

test("a frozen value read by its id ends with its invalidation, its epoch, its lifetime and its place in memory", async () => {
  const [clock, source] = [manualClock(), new Source()];
  const cache = await openCache(redis.url, { namespace: "by-id", now: clock.now, memoryBytes: 20_000, frozen: true });
  const family = source.family(cache, { tags: () => ["all"], validUntil: () => clock.time + 2500 });
  const endings = [
    () => cache.invalidate(["all"]),
    () => redis.admin.del("by-id:feed").then(() => cache.invalidate(["other"])),
    () => (clock.time += 2500),
    () => family.getMany(range(100).map((n) => n + 1)),
  ];
  for (const end of endings) {
    await family.get(1);
    for (const _ of range(2)) expect(family.fromMemory([1])).toEqual([1]);
    await end();
    expect(family.fromMemory([1])).toBeUndefined();
  }
});

test("families with the same key and version keep their own values, and share them between processes", async () => {
  const key = (id) => `user:${id}`;
  const profiles = (cache) => cache.family({ version: 1, key, load: async () => new Map([[1, "profile"]]) });
  const permissions = (cache) => cache.family({ version: 1, key, load: async () => new Map([[1, "permissions"]]) });
  const reading = (table) => (cache) => cache.family({ version: 1, key, load: async () => new Map([[1, table]]) });
  const processes = [
    ["miss", { profile: profiles, permissions, orders: reading("orders"), carts: reading("carts") }],
    ["hit", { permissions, orders: reading("orders"), carts: reading("carts"), profile: profiles }],
  ];
  for (const [source, families] of processes) {
    const cache = await openCache(redis.url, { namespace: "same-key" });
    for (const [value, make] of Object.entries(families))
      expect(await make(cache).getMany([1])).toEqual({ values: [value], source });
  }
});

test("families that one factory makes with different keys share their values in any order", async () => {
  const ofTenant = (cache, tenant) =>
    cache.family({ version: 1, key: (id) => `${tenant}:${id}`, load: async () => new Map([[1, tenant]]) });
  for (const [source, tenants] of Object.entries({ miss: ["a", "b"], hit: ["b", "a"] })) {
    const cache = await openCache(redis.url, { namespace: "tenants" });
    for (const tenant of tenants)
      expect(await ofTenant(cache, tenant).getMany([1])).toEqual({ values: [tenant], source });
  }
});
