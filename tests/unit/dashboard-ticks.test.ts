import type { RedisClient } from "@cho-pho/cache";
import { expect, test } from "vitest";
import { readEdgeStats } from "@/learn/dashboard/edge-stats";
import { readRemovals, type Sample } from "@/learn/dashboard/samples";
import { ticksOf } from "@/learn/dashboard/ticks";
import { startMockSite } from "@/packages/cache/tests/support/mock-site";

/** An origin that samples every `everyMs`, with counters that rise steadily at the rates given. */
function steady(origin: string, start: number, everyMs: number, rates: Record<string, number>, lagMs = 50): Sample[] {
  return Array.from({ length: 8 }, (_, index) => {
    const at = start + index * everyMs;
    const counters = Object.entries(rates).map(([name, rate]) => [name, (rate * at) / 1000]);
    return { at, origin, reading: { ...Object.fromEntries(counters), lagMs } };
  });
}

test("origins on different beats are summed, and what they all read is counted once", () => {
  const shared = { edgeHits: 30, edgeMisses: 10, expired: 4, evicted: 0 };
  const samples = [
    ...steady("a", 0, 2000, {
      ...shared,
      hits: 80,
      memoryHits: 70,
      misses: 5,
      loads: 5,
      queries: 1,
      waits: 5,
      waitedMs: 10,
    }),
    ...steady(
      "b",
      500,
      2500,
      { ...shared, hits: 0, memoryHits: 0, misses: 15, loads: 5, queries: 2, waits: 15, waitedMs: 90 },
      700,
    ),
  ].sort((one, other) => one.at - other.at);
  const expected = {
    ...{ origins: 2, edgeRequests: 40, edgeHitRatio: 75, expiries: 4, evictions: 0 },
    ...{ originHitRatio: 80, memoryHitRatio: 70, redisHitRatio: 10 },
    ...{ loads: 10, queries: 3, loadsPerMiss: 0.5, fillWaitMs: 5, outboxLagMs: 700 },
  };
  expect(ticksOf(samples, 0, 12_000)).toMatchObject(Array(6).fill(expected));
});

test("a restart, a part that is away and a long silence are gaps", () => {
  const counts: [number, number | undefined][] = [
    [0, 100],
    [2, 104],
    [4, 0],
    [6, undefined],
    [8, 6],
    [10, 8],
    [22, 90],
  ];
  const samples = counts.map(([at, expired]) => ({ at: at * 1000, origin: "a", reading: { expired, lagMs: null } }));
  expect(ticksOf(samples, 0, 14_000).map((tick) => tick.expiries)).toEqual([2, null, null, null, 1, null, null]);
});

test("the shoppers' rate is what the origins delivered between them", () => {
  const samples = [...steady("a", 0, 2000, { shopperViews: 9 }), ...steady("b", 0, 2000, { shopperViews: 4 })];
  expect(ticksOf(samples, 0, 2000)).toMatchObject([{ shopperViews: 13 }]);
});

test("an idle shop has no ratios", () => {
  const [tick] = ticksOf(steady("a", 0, 2000, { hits: 0, misses: 0, loads: 0, edgeHits: 0, edgeMisses: 0 }), 0, 2000);
  expect(tick).toMatchObject({ loads: 0, originHitRatio: null, edgeHitRatio: null, loadsPerMiss: null });
});

test("an edge that misses a sample leaves a gap, and its return is no burst of traffic", async () => {
  const counts = JSON.stringify({ hits: 50_000, misses: 0, bypasses: 0 });
  let isAway = false;
  const first = await startMockSite((_, response) => response.end(counts));
  const second = await startMockSite((_, response) => response.end(isAway ? "" : counts));
  const samples: Sample[] = [];
  for (const at of [0, 2000, 4000, 6000]) {
    isAway = at === 2000;
    const edge = await readEdgeStats({ PURGE_URLS: [first.url, second.url], PURGE_TOKEN: "token" });
    samples.push({ at, origin: "a", reading: { edgeHits: edge?.hits, edgeMisses: edge?.misses, lagMs: null } });
  }
  expect(ticksOf(samples, 0, 6000).map((tick) => tick.edgeRequests)).toEqual([null, null, 0]);
});

test("the keys that a cluster has lost are counted only while every master answers", async () => {
  const master = { info: async () => "expired_keys:7\r\nevicted_keys:2\r\n" };
  const away = { info: () => Promise.reject(new Error("Connection is closed.")) };
  const clusterOf = (...masters: object[]) => ({ nodes: () => masters }) as unknown as RedisClient;
  expect(await readRemovals(clusterOf(master, master))).toEqual({ expired: 14, evicted: 4 });
  expect(await readRemovals(clusterOf(master, away))).toEqual({});
});
