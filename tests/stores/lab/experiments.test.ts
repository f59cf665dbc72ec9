import { expect, test } from "vitest";
import { launch } from "../../support/launch";

/** Runs the real command, and checks what every result has in common. */
async function lab(...args: string[]) {
  const { child, exited, output } = launch(["lab", ...args, "--json"]);
  let json = "";
  child.stdout?.on("data", (text) => (json += text));
  expect(await exited, output()).toBe(0);
  expect(json).not.toMatch(/NaN|undefined|Infinity|null/);
  const result = JSON.parse(json);
  for (const { charts } of result.sections) expect(charts).not.toEqual([]);
  return result;
}

const SLOW = { timeout: 320_000 };

test("stampede: 12 loads, one a process, or one", SLOW, async () => {
  const { loads, steady, paragraph } = await lab("stampede", "--trials=3");
  expect(JSON.stringify(loads)).toBe('{"plain":12,"singleFlight":2,"lease":1}');
  expect(paragraph).toContain("12 loads under plain");
  expect(steady.map(({ lease }) => lease)).toEqual([1, 1, 1, 1]);
  expect(steady.at(-1).model).toBeCloseTo(13.48);
  expect(steady.at(-1).plain).toBeGreaterThan(steady.at(-1).singleFlight);
});

test("midnight: sharing loads cuts them, and only the shop hears of the new prices", SLOW, async () => {
  const { ways, sections } = await lab("midnight", "--speed=200", "--rate=100", "--load-ms=200", "--products=100");
  expect(Object.keys(ways)).toEqual(["plain", "jitter", "singleFlight", "lease", "earlyRefresh", "shop"]);
  expect(ways.singleFlight.listingLoads).toBeLessThan(ways.plain.listingLoads);
  expect(ways.lease.listingLoads).toBeLessThan(ways.singleFlight.listingLoads);
  // Expiry brought the listings back after the deploy had filled them.
  expect(ways.lease.listingLoads).toBeGreaterThan(40);
  expect(ways.shop.stalePrices).toBeLessThan(ways.plain.stalePrices);
  expect(ways.shop.lastStaleMs).toBeLessThanOrEqual(1000);
  expect(sections.map(({ charts }) => charts.length)).toEqual([6, 6, 1]);
});

test("stale-price: every way but the fenced fill leaves an old price", SLOW, async () => {
  const { staleMs, meanUnannouncedMs, sections } = await lab("stale-price", "--products=6");
  const { fenced, ...faulty } = staleMs;
  expect(fenced).toBe(0);
  expect(Object.keys(faulty)).toHaveLength(6);
  for (const ms of Object.values(faulty)) expect(ms).toBeGreaterThan(0);
  expect(staleMs.secondDelete).toBeLessThan(staleMs.secondDeleteEarly);
  expect(meanUnannouncedMs).toBeGreaterThan(0);
  expect(meanUnannouncedMs).toBeLessThan(staleMs.deleteAfter);
  expect(sections[0].charts.at(-1).events.at(-1).text).toBe("A reader gets ₫199,000");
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

test("tiers: only plain memory gives two prices, and only Redis spares a cold server its loads", SLOW, async () => {
  const { prices, coldStart } = await lab("tiers", "--reads=500", "--ttl-ms=2000");
  expect(prices).toEqual({ inProcess: 2, redis: 1, shop: 1 });
  expect(coldStart).toMatchObject({ inProcess: { loads: 20 }, redis: { loads: 0 }, shop: { loads: 0 } });
});

test("hit-ratio: a key misses about once a TTL, and a full Redis must evict", SLOW, async () => {
  const { expiry, full } = await lab("hit-ratio", "--memory-mb=1", "--ttl=300");
  expect(expiry.at(-1).floor).toBeCloseTo(0.94);
  for (const { misses, loaded, bound } of expiry) {
    // Redis and PostgreSQL counted the same misses. A stalled last read can add part of a third TTL.
    expect(misses).toBe(loaded);
    expect(misses).toBeLessThanOrEqual(bound * 1.5);
  }
  expect(expiry.at(-1).misses).toBeGreaterThan(0);
  const { noeviction, "allkeys-lru": lru } = full;
  expect(noeviction.evicted).toBe(0);
  expect(noeviction.refused).toBeGreaterThan(0);
  expect(lru.evicted).toBeGreaterThan(0);
  expect(lru.rounds.at(-1)).toBeGreaterThan(0.9);
  expect(noeviction.loaded).toBeGreaterThan(lru.loaded);
});

test("edge: each faulty header does its harm, and the shop's do none", SLOW, async () => {
  const { prices, carts, vary, revalidation, assets } = await lab(
    "edge",
    "--products=5",
    "--shoppers=12",
    "--watch-seconds=2",
  );
  expect(prices).toMatchObject({
    inside: { staleViews: 15, purgedPages: 0, renders: 0 },
    insidePurged: { staleViews: 0, purgedPages: 15, renders: 15 },
    split: { staleViews: 0, purgedPages: 0, renders: 0, priceRequests: 15 },
  });
  expect(carts).toMatchObject({
    public: { leaks: 18 },
    bypassed: { leaks: 0 },
    private: { leaks: 0 },
    shop: { leaks: 0 },
  });
  expect([vary.varyCookie.renders, vary.shop.renders]).toEqual([12, 3]);
  expect(revalidation.without.waited).toBeGreaterThan(0);
  expect(revalidation.shop.waited).toBe(0);
  expect(assets).toMatchObject({
    uncached: { originBytes: 60 * 30_000, oldFiles: 0 },
    revalidated: { originRequests: 60, oldFiles: 0 },
    forever: { oldFiles: 6 },
    hashed: { originRequests: 18, originBytes: 18 * 30_000, oldFiles: 0 },
  });
});
