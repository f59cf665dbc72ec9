import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { Redis } from "ioredis";
import { checkPrices, idsFrom, readPage, warmPages, warmPrices } from "../answers";
import { median, ms, type Row, times, whole } from "../report";
import type { Rig } from "../rig";
import { type Load, race, wrk } from "../wrk";

/** Few enough for the baseline to keep them all in memory. */
const REVALIDATED_PAGES = 200;

/** The same cold pages on each server in turn, one request at a time. The first 500 only warm the code up. */
async function firstRenders(servers: string[], size: number): Promise<number[]> {
  const timings = servers.map((): number[] => []);
  for (const id of idsFrom(size - 999, 1000)) {
    for (const [n, url] of servers.entries()) {
      const startedAt = performance.now();
      await readPage(url, id);
      timings[n]?.push(performance.now() - startedAt);
    }
  }
  return timings.map((all) => median(all.slice(500)));
}

async function revalidations(url: string): Promise<Load> {
  const ids = idsFrom(1, REVALIDATED_PAGES);
  await warmPages(url, ids);
  const visits: string[][] = [];
  for (const path of ids.map((id) => `/products/${id}`)) {
    const etag = (await fetch(url + path, { method: "HEAD" })).headers.get("etag") as string;
    // fetch adds no-cache to a conditional request unless it has a Cache-Control of its own.
    const again = await fetch(url + path, { headers: { "if-none-match": etag, "cache-control": "max-age=0" } });
    assert.equal(again.status, 304);
    visits.push([`${path} ${etag}`]);
  }
  return { url, visits };
}

/** The time that Redis's one thread spends in scripts for each request of a load. */
async function redisMicroseconds({ stack }: Rig, load: Load): Promise<number> {
  const redis = new Redis(stack.redisUrl);
  await redis.config("RESETSTAT");
  const requests = 4 * (await wrk(load, 4)).perSecond;
  const stats = await redis.info("commandstats").finally(() => redis.disconnect());
  return Number(/cmdstat_evalsha:calls=\d+,usec=(\d+)/.exec(stats)?.[1]) / requests;
}

/** The origin on its own, beside the baseline's and beside an empty handler. */
export async function measureOrigin(rig: Rig): Promise<Row[]> {
  const { origin, size, sql } = rig;
  const [baseline, empty] = [await rig.baseline(), await rig.emptyHandler()];
  const anyIds = (length: number): number[] => Array.from({ length }, () => randomInt(1, size + 1));
  const one = anyIds(size).map((id) => [`/api/prices/${id}`]);
  const many = Array.from({ length: 4000 }, () => [`/api/prices?ids=${anyIds(24)}`]);
  for (const url of [origin, baseline]) {
    await warmPrices(url, size);
    await checkPrices(sql, url, anyIds(200));
  }
  // From Next.js's first render on, Node.js 20 runs async hooks for every request. This shows what they cost.
  const unhooked = await race({ empty: { url: empty, visits: one }, one: { url: origin, visits: one } });
  const [renderMs = 0, baselineRenderMs = 0] = await firstRenders([origin, baseline], size);
  const price = await race({
    empty: { url: empty, visits: one },
    one: { url: origin, visits: one },
    baselineOne: { url: baseline, visits: one },
    many: { url: origin, visits: many },
    baselineMany: { url: baseline, visits: many },
  });
  const redisUs = await redisMicroseconds(rig, { url: origin, visits: many });
  // This race ends within the minute for which the baseline's pages are fresh.
  const ours = await revalidations(origin);
  const page = await race({ baseline: await revalidations(baseline), ours, empty: { ...ours, url: empty } });

  const versus = (rate: number, other: number, whose: string): string =>
    `${times(rate / other)} ${whose} ${whole(other)}`;
  return [
    {
      measure: "Price API, 1 id",
      target: "15× the baseline; 0.5× an empty handler",
      result: `${whole(price.one)}/s: ${versus(price.one, price.baselineOne, "the baseline's")}; ${versus(price.one, price.empty, "the empty handler's")}`,
    },
    {
      measure: "The same, before the origin's first render",
      target: "",
      result: `${whole(unhooked.one)}/s: ${versus(unhooked.one, unhooked.empty, "the empty handler's")}`,
    },
    {
      measure: "Price API, 24 ids",
      target: "15× the baseline",
      result: `${whole(price.many)}/s: ${versus(price.many, price.baselineMany, "the baseline's")}; ${whole(redisUs)} µs each in Redis`,
    },
    {
      measure: "Revalidating an unchanged page",
      target: "10× the baseline; 0.25× an empty handler",
      result: `${whole(page.ours)}/s: ${versus(page.ours, page.baseline, "the baseline's")}; ${versus(page.ours, page.empty, "the empty handler's")}`,
    },
    {
      measure: "First render of a page",
      target: "no slower than the baseline",
      result: `${ms(renderMs)}; the baseline takes ${ms(baselineRenderMs)}`,
    },
  ];
}
