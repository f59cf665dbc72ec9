import { randomBytes } from "node:crypto";
import { expect, test, vi } from "vitest";
import { TagHistory } from "../src/memory/history.ts";
import { lookupOf } from "../src/next/values.ts";
import { isCurrent } from "../src/read/fence.ts";
import { keysOf, openCache, range, Source, useRedis } from "./harness.ts";
import { eventually } from "./servers.ts";

const redis = await useRedis();

const familyOf = (cache, make) =>
  cache.family({
    version: 1,
    key: (id) => `page:${id}`,
    load: async (ids) => new Map(ids.map((id) => [id, make(id)])),
  });
const usedMemory = async () => Number(/used_memory:(\d+)/.exec(await redis.admin.info("memory"))[1]);

test.each([0, 64e6])(
  "values keep to the budget, and junk pushes out none that is read (memory: %i)",
  async (memoryBytes) => {
    const namespace = `budget-${memoryBytes}`;
    const open = async (options) =>
      familyOf(await openCache(redis.url, { namespace, redisBytes: 2e6, ...options }), () => randomBytes(5000));
    const pages = await open({ memoryBytes });
    const [read, before] = [range(50), await usedMemory()];
    for (const _ of range(2)) await pages.getMany(read);
    await eventually(async () =>
      expect(await redis.admin.zcount(`${namespace}:{budget}:order`, Date.now(), "+inf")).toBe(50),
    );
    for (const batch of range(40)) await pages.getMany(range(100).map((n) => `junk-${batch}-${n}`));
    await eventually(async () => expect((await usedMemory()) - before).toBeLessThan(4e6));
    expect((await (await open()).getMany(read)).source).toBe("hit");
  },
);

test("one read may ask for more ids than a function call takes arguments", async () => {
  const family = familyOf(await openCache(redis.url, { namespace: "many" }), (id) => id);
  const ids = range(50_000).map((n) => n % 10);
  expect((await family.getMany(ids)).values).toEqual(ids);
});

test("a large value is compressed in Redis, and comes back whole", async () => {
  const text = (id) => `Chợ Phố ${id} `.repeat(5000);
  const open = async () => familyOf(await openCache(redis.url, { namespace: "packed" }), text);
  await (await open()).get(1);
  expect(await (await open()).getMany([1])).toEqual({ values: [text(1)], source: "hit" });
  expect(await redis.admin.hstrlen((await keysOf(redis.admin, "packed", "page:1"))[0], "value")).toBeLessThan(2000);
});

test("a value past the limit is served and not cached, with one line in the log", async () => {
  const log = { info() {}, warn: vi.fn() };
  const pages = familyOf(await openCache(redis.url, { log }), (id) => "x".repeat(id));
  await pages.get(1);
  for (const _ of range(3)) {
    const { values, source } = await pages.getMany([16e6]);
    expect([values[0].length, source]).toEqual([16e6, "miss"]);
  }
  expect((await pages.getMany([1])).source).toBe("hit");
  expect(log.warn.mock.calls).toEqual([
    [{}, expect.stringMatching(/page:16000000.* is not cached.* limit is 8388608/)],
  ]);
});

test("values outlive unrelated invalidations that the history and the feed have forgotten", async () => {
  const source = new Source();
  const cache = await openCache(redis.url, { namespace: "outlive" });
  const things = source.family(cache);
  await things.getMany([1, 2]);
  for (const round of range(30)) {
    await cache.invalidate(range(1000).map((n) => `${round}:${n}`.padEnd(1000, "x")));
    if (round !== 10) continue;
    source.value = 2;
    await cache.invalidate(["thing:2"]);
  }
  expect(await redis.admin.hexists("outlive:feed", "11")).toBe(0);
  const latecomer = source.family(await openCache(redis.url, { namespace: "outlive" }));
  for (const family of [latecomer, things]) expect(await family.getMany([1])).toEqual({ values: [1], source: "hit" });
  for (const family of [latecomer, things]) expect(await family.get(2)).toBe(2);
});

test("a value that has outlived the history still answers to its readers' own tags", () => {
  const history = new TagHistory();
  const value = { ...history.stamp(), checkedAt: 0, tags: ["own"] };
  history.beforeForgetting = () => isCurrent(history, value);
  const overflow = () => range(20).map((round) => history.record(range(1000).map((n) => `${round}:${n}`.padEnd(1000))));
  const isCurrentFor = (...tags) => isCurrent(history, value, lookupOf("key", tags));
  history.record(["another fetch's"]);
  overflow();
  expect([isCurrentFor("own", "_N_T_/a"), isCurrentFor("another fetch's")]).toEqual([true, false]);
  history.record(["_N_T_/a"]);
  expect([isCurrentFor("_N_T_/b"), isCurrentFor("_N_T_/a")]).toEqual([true, false]);
  overflow();
  expect([isCurrentFor("own"), isCurrentFor("_N_T_/a")]).toEqual([true, false]);
});
