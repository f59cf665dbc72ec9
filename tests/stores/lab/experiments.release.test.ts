// A lesson's claims hold on any machine, apart from those that it makes only for a run without the lab's warning.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { eventually } from "../../support/eventually";
import { launch } from "../../support/launch";
import { lab, lesson, SLOW } from "./course";

test("lesson 1: with no cache, every read is one query", SLOW, async () => {
  const { sections, parameters } = await lesson(1, "tiers");
  expect(sections[1].table.rows).toContainEqual(["No cache", parameters.reads, parameters.reads]);
});

test("lesson 3: a load for each reader, for each server, or one in all", SLOW, async () => {
  const { loads, steady, paragraph, warning } = await lesson(3, "stampede");
  expect(paragraph).toContain("30 loads under plain");
  expect(steady.at(-1).model).toBeCloseTo(13.48);
  expect(steady.at(-1).plain).toBeGreaterThan(steady.at(-1).singleFlight);
  expect(loads).toMatchObject({ plain: 30, singleFlight: 3 });
  expect(loads.lease).toBeLessThanOrEqual(3);
  if (warning) return;
  // A server that is held up for a second stops using its cache, and so its leases.
  expect(JSON.stringify(loads)).toBe('{"plain":30,"singleFlight":3,"lease":1}');
  expect(steady.map(({ lease }) => lease)).toEqual([1, 1, 1, 1]);
});

test(
  "lesson 3: sharing loads cuts them, jitter lowers their peak, and early refresh spares readers",
  SLOW,
  async () => {
    const { ways, warning } = await lesson(3, "midnight");
    expect(Object.keys(ways)).toEqual(["plain", "jitter", "singleFlight", "lease", "earlyRefresh", "shop"]);
    expect(ways.singleFlight.listingLoads).toBeLessThan(ways.plain.listingLoads);
    // Expiry brought the listings back after the deploy had filled them.
    expect(ways.lease.listingLoads).toBeGreaterThan(40);
    if (warning) return;
    // A server that is held up for a second stops using its cache, and so its leases.
    expect(ways.lease.listingLoads).toBeLessThan(ways.singleFlight.listingLoads);
    expect(ways.jitter.peakLoads).toBeLessThan(ways.plain.peakLoads);
    expect(ways.earlyRefresh.slowReads).toBeLessThan(ways.lease.slowReads);
  },
);

test("lesson 6: only the outbox ends old prices within a second of the commit", SLOW, async () => {
  const { ways, sections, cell } = await lesson(6, "midnight");
  expect(cell("Outbox (the shop)", "Last one, ms")).toBe(ways.shop.lastStaleMs);
  expect(cell("Plain cache-aside", "Last one, ms")).toBeGreaterThan(1000);
  expect(ways.shop.stalePrices).toBeLessThan(ways.plain.stalePrices);
  expect(ways.shop.lastStaleMs).toBeLessThanOrEqual(1000);
  expect(sections.map(({ charts }) => charts.length)).toEqual([6, 6, 1]);
});

test(
  "lesson 4: an old price lasts half a TTL with no invalidation, and a whole one after a lost race",
  SLOW,
  async () => {
    const { staleMs, meanUnannouncedMs, parameters, warning } = await lesson(4, "stale-price");
    const { fenced: _, ...faulty } = staleMs;
    expect(Object.keys(faulty)).toHaveLength(6);
    for (const ms of Object.values(faulty)) expect(ms).toBeGreaterThan(0);
    expect(staleMs.secondDelete).toBeLessThan(staleMs.secondDeleteEarly);
    expect(meanUnannouncedMs).toBeGreaterThan(0);
    expect(meanUnannouncedMs).toBeLessThan(staleMs.deleteAfter);
    if (warning) return;
    expect(Math.abs(meanUnannouncedMs / parameters.ttlMs - 0.5)).toBeLessThan(0.25);
    expect(staleMs.deleteAfter / parameters.ttlMs).toBeGreaterThan(0.75);
  },
);

test("lesson 5: the fence leaves no old price", SLOW, async () => {
  const { cell, sections } = await lesson(5, "stale-price");
  expect(cell("Fence (the shop)", "Stale for, ms")).toBe(0);
  expect(sections[0].charts.at(-1).events.at(-1).text).toBe("A reader gets ₫108,000");
});

test("patterns: only write-behind loses acknowledged writes with Redis", SLOW, async () => {
  const { patterns } = await lab("patterns", "--samples=10", "--flush-ms=200");
  const { writeBehind, ...others } = patterns;
  expect(writeBehind.lost).toBeGreaterThan(0);
  expect(writeBehind.lost).toBeLessThan(writeBehind.acknowledged);
  expect(writeBehind.withoutRedis).toEqual({ acknowledged: false, saved: false });
  for (const other of Object.values(others)) expect(other).toMatchObject({ lost: 0, withoutRedis: { saved: true } });
  expect(patterns.readThrough.withoutRedis.acknowledged).toBe(true);
  expect([patterns.cacheAside.loads, patterns.writeThrough.loads, writeBehind.loads]).toEqual([20, 10, 10]);
});

test("lesson 7: only a plain map gives two prices, and only Redis spares a cold server its loads", SLOW, async () => {
  const { prices, coldStart, readMicroseconds, warning } = await lesson(7, "tiers");
  expect(prices).toEqual({ inProcess: 2, redis: 1, shop: 1 });
  expect(coldStart.inProcess.loads).toBe(20);
  if (warning) return;
  expect(coldStart).toMatchObject({ inProcess: { loads: 20 }, redis: { loads: 0 }, shop: { loads: 0 } });
  expect(readMicroseconds.shop).toBeLessThan(readMicroseconds.redis);
});

test("lesson 2: misses never pass the bound, and a full Redis must evict", SLOW, async () => {
  const { expiry, full, warning } = await lesson(2, "hit-ratio");
  for (const { misses, loaded, bound, hitRatio, floor, delivered } of expiry) {
    // Redis and PostgreSQL counted the same misses.
    expect(misses).toBe(loaded);
    expect(bound).toBe(2000);
    expect(misses).toBeLessThanOrEqual(bound);
    expect(hitRatio).toBeGreaterThanOrEqual(floor);
    if (delivered < 0.9) expect(warning).toContain("fell behind");
  }
  // Had the machine made every read that was asked for, the floor would be that of 48,000 keys, 600 s and 2,700 a second.
  const { bound, reads, delivered } = expiry.at(-1);
  expect(1 - bound / (reads / delivered)).toBeCloseTo(0.97);
  expect(expiry.at(-1).misses).toBeGreaterThan(0);
  const { noeviction, "allkeys-lru": lru } = full;
  expect(noeviction.evicted).toBe(0);
  expect(noeviction.refused).toBeGreaterThan(0);
  expect(lru.evicted).toBeGreaterThan(0);
  expect(lru.rounds.at(-1)).toBeGreaterThan(0.9);
  expect(noeviction.loaded).toBeGreaterThan(lru.loaded);
});

test("lesson 8: each faulty header does its harm, and the shop's do none", SLOW, async () => {
  const { prices, carts, vary, revalidation } = await lesson(8, "edge");
  expect(prices).toMatchObject({
    inside: { staleViews: 150, purgedPages: 0, renders: 0 },
    insidePurged: { staleViews: 0, purgedPages: 150, renders: 150 },
    split: { staleViews: 0, purgedPages: 0, renders: 0, priceRequests: 150 },
  });
  expect(carts).toMatchObject({
    public: { leaks: 114 },
    bypassed: { leaks: 0 },
    private: { leaks: 0 },
    shop: { leaks: 0 },
  });
  expect([vary.varyCookie.renders, vary.shop.renders]).toEqual([60, 3]);
  expect(revalidation.without.waited).toBeGreaterThan(0);
  expect(revalidation.shop.waited).toBe(0);
});

test("lesson 9: hashed names need a handful of requests, and serve no old file", SLOW, async () => {
  const { assets } = await lesson(9, "edge");
  expect(assets).toMatchObject({
    uncached: { originBytes: 300 * 30_000, oldFiles: 0 },
    revalidated: { originRequests: 300, oldFiles: 0 },
    forever: { oldFiles: 30 },
    hashed: { originRequests: 18, originBytes: 18 * 30_000, oldFiles: 0 },
  });
});

test("lesson 10: its figures are the lab's", SLOW, async () => {
  const { ways, warning } = await lesson(10, "forgotten-tag");
  expect(ways.derived.stale).toBe(0);
  if (warning) return;
  expect(ways).toEqual({
    forgotten: { price: 1, stock: 50, stall: 0, loads: 51, stale: 10 },
    tables: { price: 100, stock: 100, stall: 100, loads: 300, stale: 0 },
    rows: { price: 1, stock: 50, stall: 10, loads: 61, stale: 0 },
    derived: { price: 1, stock: 0, stall: 10, loads: 11, stale: 0 },
  });
});

test("a run that is held up says that the machine fell behind, and promises no more than it got", SLOW, async () => {
  const { child, exited, output } = launch(["lab", "hit-ratio", "--memory-mb=1", "--ttl=60", "--json-lines"]);
  await eventually(() => expect(output()).toContain("Reading as if"), 90_000);
  // This is the fault itself: the lab gets a tenth of the time until it has read at every TTL.
  while (!output().includes("Filling Redis") && child.exitCode === null) {
    child.kill("SIGSTOP");
    await sleep(450);
    child.kill("SIGCONT");
    await sleep(50);
  }
  expect(await exited, output()).toBe(0);
  const { result } = JSON.parse(output().trim().split("\n").at(-1));
  expect(result.warning).toContain("The machine fell behind");
  for (const { hitRatio, floor } of result.expiry) expect(hitRatio).toBeGreaterThanOrEqual(floor);
});
