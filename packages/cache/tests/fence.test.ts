import { expect, test } from "vitest";
import { keysOf, manualClock, openCache, PATIENT, Source, useRedis } from "./harness.ts";

const redis = await useRedis();

async function twoProcesses(namespace, options = {}) {
  const source = new Source();
  const caches = [
    await openCache(redis.url, { namespace, ...options }),
    await openCache(redis.url, { namespace, ...options }),
  ];
  return { source, caches, a: source.family(caches[0]), b: source.family(caches[1]) };
}

test("a reader that loaded before a commit cannot store after it", async () => {
  const { source, caches, a, b } = await twoProcesses("slow-reader");
  source.paused = true;
  const slow = a.get(1);
  const load = await source.started(1);

  Object.assign(source, { value: 2, paused: false });
  await caches[1].invalidate(["thing:1"]);
  load.finish();

  expect(await slow).toBe(1);
  expect(await b.getMany([1])).toEqual({ values: [2], source: "miss" });
  expect(await a.getMany([1])).toEqual({ values: [2], source: "hit" });
});

test("a caller that arrives after an invalidation does not get the older load's value", async () => {
  const { source, caches, a } = await twoProcesses("late-caller");
  source.paused = true;
  const early = a.get(1);
  const oldLoad = await source.started(1);

  Object.assign(source, { value: 2, paused: false });
  await caches[1].invalidate(["thing:1"]);
  expect(await a.get(1)).toBe(2);

  oldLoad.finish();
  expect(await early).toBe(1);
  expect(await a.getMany([1])).toEqual({ values: [2], source: "hit" });
});

test.each(["finish", "fail"])(
  "a holder whose lease ran out cannot store or release the next lease (%s)",
  async (end) => {
    const clock = manualClock();
    const { source, a, b } = await twoProcesses(`ran-out-${end}`, { now: clock.now });
    source.paused = true;
    const first = a.get(1).catch(() => "failed");
    const oldLoad = await source.started(1);

    clock.time += PATIENT.leaseMs;
    source.value = 2;
    const second = b.get(1);
    const newLoad = await source.started(2);
    oldLoad[end]();
    await first;

    const [key] = await keysOf(redis.admin, `ran-out-${end}`, "thing:1");
    expect(await redis.admin.hkeys(key)).toEqual(["lease"]);
    newLoad.finish();
    expect(await second).toBe(2);
    expect(await a.getMany([1])).toEqual({ values: [2], source: "hit" });
  },
);

test("a lease that ran out stores nothing, even if no one has taken it", async () => {
  const clock = manualClock();
  const { source, a } = await twoProcesses("unclaimed", { now: clock.now });
  source.paused = true;
  const read = a.get(1);
  const load = await source.started(1);
  clock.time += PATIENT.leaseMs;
  source.paused = false;
  load.finish();
  await read;
  expect((await a.getMany([1])).source).toBe("miss");
});

test("a failed load frees the lease for a waiter in another process", async () => {
  const { source, a, b } = await twoProcesses("failed", { now: manualClock().now });
  source.paused = true;
  const failing = a.get(1);
  const load = await source.started(1);
  source.paused = false;
  const waiter = b.get(1);
  load.fail();
  await expect(failing).rejects.toThrow("database down");
  expect(await waiter).toBe(1);
});

test("a waiter gives up on a stuck holder at its deadline, and loads for itself", async () => {
  const { source, a, b } = await twoProcesses("deadline", { waitMs: 30 });
  source.paused = true;
  const stuck = a.get(1);
  const load = await source.started(1);
  source.paused = false;
  expect(await b.get(1)).toBe(1);
  load.finish();
  await stuck;
});

test("old and new builds load once each, and either's invalidation reaches both", async () => {
  const { source, caches, a: old } = await twoProcesses("deploy");
  const next = source.family(caches[1], {
    version: 2,
    load: async (ids) => new Map([...(await source.load(ids))].map(([id, amount]) => [id, { amount }])),
  });
  const readBoth = () => Promise.all([old.get(1), next.get(1), old.get(1), next.get(1)]);

  for (const [round, invalidator] of caches.entries()) {
    const amount = source.value;
    for (let i = 0; i < 3; i++) expect(await readBoth()).toEqual([amount, { amount }, amount, { amount }]);
    expect(source.loads).toHaveLength(2 * (round + 1));
    source.value++;
    await invalidator.invalidate(["thing:1"]);
  }
  expect(await readBoth()).toEqual([3, { amount: 3 }, 3, { amount: 3 }]);
});

const byOwner = { tags: (_, value) => [`owner:${value.owner}`] };

test("a tag that only the loaded value names invalidates it, in memory and in Redis", async () => {
  const { source, caches } = await twoProcesses("tags");
  const [a, b] = caches.map((cache) => source.family(cache, byOwner));
  source.value = { owner: "ann", n: 1 };
  await a.get(1);
  await caches[0].invalidate(["owner:bob"]);
  expect(await b.getMany([1])).toEqual({ values: [{ owner: "ann", n: 1 }], source: "hit" });

  source.value = { owner: "ann", n: 2 };
  await caches[0].invalidate(["owner:ann"]);
  const latecomer = source.family(await openCache(redis.url, { namespace: "tags" }), byOwner);
  expect(await latecomer.getMany([1])).toEqual({ values: [{ owner: "ann", n: 2 }], source: "miss" });
  for (const family of [a, b]) expect((await family.get(1)).n).toBe(2);
  expect(source.loads).toHaveLength(2);
});

test("a tag that was invalidated during the load keeps the value from the cache, and from later callers", async () => {
  const { source, caches } = await twoProcesses("late-tag");
  const [a, b] = caches.map((cache) => source.family(cache, byOwner));
  Object.assign(source, { value: { owner: "ann", n: 1 }, paused: true });
  const early = a.get(1);
  const oldLoad = await source.started(1);

  Object.assign(source, { value: { owner: "ann", n: 2 }, paused: false });
  await caches[1].invalidate(["owner:ann"]);
  const late = Promise.all([a.get(1), b.get(1)]);
  await redis.admin.ping();
  oldLoad.finish();
  expect((await early).n).toBe(1);
  expect((await late).map(({ n }) => n)).toEqual([2, 2]);
  expect(source.loads).toHaveLength(2);
});

test("invalidating a tag touches none of the values that carry it", async () => {
  const { source, caches } = await twoProcesses("many");
  const family = source.family(caches[0], { tags: () => ["all"] });
  const ids = Array.from({ length: 2000 }, (_, id) => id);
  await family.getMany(ids);
  const before = await redis.admin.dbsize();
  source.value = 2;
  await caches[1].invalidate(["all"]);
  expect(await redis.admin.dbsize()).toBe(before);
  expect(new Set((await family.getMany(ids)).values)).toEqual(new Set([2]));
});

test("a process that starts after the feed was trimmed believes no value from before that", async () => {
  const { source, caches, a } = await twoProcesses("trimmed");
  await a.get(1);
  source.value = 2;
  await caches[0].invalidate(["thing:1"]);
  for (let round = 0; round < 20; round++)
    await caches[0].invalidate(Array.from({ length: 1000 }, (_, n) => `${round}:${n}`.padEnd(1000, "x")));
  expect(await redis.admin.hexists("trimmed:feed", "1")).toBe(0);
  expect(await source.family(await openCache(redis.url, { namespace: "trimmed" })).peek([1])).toBeUndefined();
  // A running process forgets old tags too.
  expect(await a.get(1)).toBe(2);
});

test("of the claims on one value that leave in the same batch, one gets the lease", async () => {
  const claims = (await openCache(redis.url)).reader(PATIENT);
  const claim = (name) => claims.claim([{ name, position: 0, goodAt: Date.now() }]);
  const found = await Promise.all(["a", "b", "a", "a"].map(claim));
  expect(found.map(([{ isGranted }]) => isGranted)).toEqual([true, true, false, false]);
});
