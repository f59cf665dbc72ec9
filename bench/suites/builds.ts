import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { readPrices, spreadIds, warmPages } from "../answers";
import { BUILDS, type Build } from "../baseline/builds";
import { priceKey, selectPrices } from "../baseline/cache-aside";
import { ms, times, whole } from "../report";
import type { Rig } from "../rig";
import { type Load, race, wrk } from "../wrk";
import { limitBehindVarnish } from "./page-views";

const PAGES = 1000;
const REPRICED = 12_000;
const WATCHERS = 4;

interface Contender extends Load {
  /** The ids whose prices each page shows, its own first. */
  shown: number[][];
  /** Does whatever the build needs after new prices have been committed. */
  invalidate(ids: number[]): Promise<unknown>;
}

const idsIn = ([, prices = ""]: string[]): number[] => prices.split("=")[1]?.split(",").map(Number) ?? [];

/** The price that a shopper sees for the product of one page. */
async function priceSeen({ url, visits, shown }: Contender, page: number): Promise<number | undefined> {
  const [[path, prices], ids] = [visits[page] as string[], shown[page] as number[]];
  if (prices) return (await readPrices(url, ids))[0]?.price;
  return Number(new RegExp(`<data value="${ids[0]}:(\\d+)"`).exec(await (await fetch(url + path)).text())?.[1]);
}

/** Changes prices by SQL, and watches pages from the commit until the build has done its invalidating. */
async function reprice(rig: Rig, contender: Contender): Promise<{ rightAfterMs: number; stale: string }> {
  const { shown } = contender;
  const ids = spreadIds(rig.size, Math.min(REPRICED, rig.size));
  await rig.sql`UPDATE products SET price = price + 1000 WHERE id = ANY(${ids})`;
  const committedAt = performance.now();
  let rightAt: number | undefined;
  const invalidated = contender.invalidate(ids).finally(() => (rightAt = performance.now()));
  const seen: { page: number; price: number | undefined }[] = [];
  async function watch(): Promise<void> {
    while (!rightAt) {
      const page = randomInt(shown.length);
      seen.push({ page, price: await priceSeen(contender, page) });
    }
  }
  await Promise.all([invalidated, ...Array.from({ length: WATCHERS }, watch)]);

  const truth = new Map((await selectPrices(rig.sql, shown.flat())).map(({ id, price }) => [id, price]));
  const isStale = (page: number, price: number | undefined): boolean => price !== truth.get(shown[page]?.[0] as number);
  for (let page = 0; page < shown.length; page += 50)
    assert.ok(!isStale(page, await priceSeen(contender, page)), "a price stayed stale");
  const stale = seen.filter(({ page, price }) => isStale(page, price)).length;
  return { rightAfterMs: (rightAt as number) - committedAt, stale: `${whole(stale)} of ${whole(seen.length)}` };
}

async function shop(rig: Rig, ids: number[]): Promise<Contender> {
  const url = rig.stack.edgeUrl;
  const visits = await warmPages(url, ids);
  // The triggers have done the announcing. A row leaves the outbox once every origin has applied it.
  async function invalidate(): Promise<void> {
    while ((await rig.sql`SELECT FROM cho_pho_cache.outbox LIMIT 1`).count > 0) await sleep(5);
  }
  return { url, visits, zipf: true, shown: visits.map(idsIn), invalidate };
}

async function baseline(rig: Rig, build: Build, ids: number[]): Promise<Contender> {
  const redis = new Redis(rig.stack.redisUrl);
  await redis.del(spreadIds(rig.size, rig.size).map(priceKey)).finally(() => redis.disconnect());
  const origin = await rig.baseline(build);
  const url = await rig.edge("varnish", origin);
  const views = await warmPages(url, ids);
  const shown = views.map(idsIn);
  async function invalidate(repriced: number[]): Promise<void> {
    const told = await fetch(`${origin}/api/repriced`, { method: "POST", body: JSON.stringify(repriced) });
    assert.equal(told.status, 204);
    for (let from = 0; build === "inline" && from < ids.length; from += 400) {
      const keys = ids.slice(from, from + 400).map((id) => `product-${id}`);
      const headers = { Authorization: `Bearer ${rig.stack.purgeToken}`, "Surrogate-Key": keys.join(" ") };
      assert.ok((await fetch(url, { method: "PURGE", headers })).ok);
    }
  }
  return {
    url,
    visits: build === "inline" ? views.map((view) => view.slice(0, 1)) : views,
    zipf: true,
    shown,
    invalidate,
  };
}

/** The shop beside the limit and the builds that a team might choose: at rest, and when prices change. */
export async function measureBuilds(rig: Rig): Promise<object[]> {
  const ids = spreadIds(rig.size, PAGES);
  const ours = await shop(rig, ids);
  const rates = await race({ ours, limit: await limitBehindVarnish(rig, ours.visits) });
  const row = (build: string, views: number, ...[after, rightAfter, stale]: string[]): object => ({
    build,
    "page views a second": whole(views),
    "the shop, against it": times(rates.ours / 2 / views),
    [`${whole(REPRICED)} new prices are right after`]: rightAfter ?? "",
    "stale views meanwhile": stale ?? "",
    "page views a second in the next 4 s": after ?? "",
  });
  async function measure(name: string, contender: Contender, rate: number): Promise<object> {
    const requestsAView = contender.visits[0]?.length as number;
    const { rightAfterMs, stale } = await reprice(rig, contender);
    // An origin that is busy rendering can fail Varnish's health checks.
    const { perSecond, refused } = await wrk({ ...contender, expectRefusals: true }, 4);
    const after = whole((perSecond - refused / 4) / requestsAView) + (refused ? `, and ${whole(refused)} errors` : "");
    return row(name, rate / requestsAView, after, ms(rightAfterMs), stale);
  }

  const rows = [
    await measure("The shop", ours, rates.ours),
    row("The limit: an origin that does no work", rates.limit / 2),
  ];
  for (const [build, name] of Object.entries(BUILDS) as [Build, string][]) {
    console.error(`  ${name}`);
    const contender = await baseline(rig, build, ids);
    rows.push(await measure(name, contender, (await race({ contender })).contender));
  }
  return rows;
}
