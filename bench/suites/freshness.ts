import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { percentile } from "@/learn/lab/rig/numbers";
import { idsFrom, readPrices, runJob, warmPages, warmPrices } from "../answers";
import { buy } from "../drill/clients";
import { Traffic } from "../drill/traffic";
import { readMetric } from "../metrics";
import { median, ms, type Row, times, whole } from "../report";
import type { Rig } from "../rig";
import { type Measured, wrk } from "../wrk";

/** Runs shoppers flat out for some seconds. */
type Shoppers = (seconds: number) => Promise<Measured>;

const HOT_PAGES = 1000;
const SALE_SIZE = 12_000;

const loadsOf = (rig: Rig): Promise<number> => readMetric([rig.origin], "cache_loads_total");

async function commitToFresh({ sql, stack }: Rig, shoppers: Shoppers): Promise<Row> {
  const delays: number[] = [];
  const reads: number[] = [];
  async function reprice(): Promise<void> {
    await sleep(2000);
    for (const id of idsFrom(1, 200)) {
      const [{ price }] = await sql<
        [{ price: number }]
      >`UPDATE products SET price = price + 1000 WHERE id = ${id} RETURNING price`;
      const committedAt = performance.now();
      let askedAt = committedAt;
      while ((await readPrices(stack.edgeUrl, [id]))[0]?.listPrice !== price) askedAt = performance.now();
      delays.push(performance.now() - committedAt);
      reads.push(performance.now() - askedAt);
      await sleep(50);
    }
  }
  await Promise.all([shoppers(25), reprice()]);
  const result = `median ${ms(median(delays))}, p99 ${ms(percentile(delays, 0.99))}; the read that sees it takes ${ms(median(reads))}`;
  return { measure: "Plain SQL commit to fresh price", target: "median 20 ms, p99 100 ms", result };
}

async function emptiedRedis(rig: Rig, shoppers: Shoppers): Promise<Row> {
  const redis = new Redis(rig.stack.redisUrl);
  const flush = sleep(3000).then(() => redis.flushall());
  const before = await loadsOf(rig);
  await Promise.all([shoppers(12), flush]);
  const loads = (await loadsOf(rig)) - before;
  const values = await redis.eval(
    "local n = 0 for _, key in ipairs(redis.call('KEYS', '*')) do n = n + redis.call('HLEN', key) end return n",
    0,
  );
  redis.disconnect();
  const result = `no error; ${whole(loads)} loads for ${whole(Number(values))} values`;
  return { measure: "Redis emptied", target: "no error; at most one load a key", result };
}

async function saleStart(rig: Rig, shoppers: Shoppers): Promise<Row> {
  const minute = async (): Promise<Measured & { loads: number }> => {
    const before = await loadsOf(rig);
    return { ...(await shoppers(60)), loads: (await loadsOf(rig)) - before };
  };
  const startsAt = Date.now() + 80_000;
  const window = { startsAt: new Date(startsAt), endsAt: new Date(startsAt + 3_600_000) };
  const ids = idsFrom(1, Math.min(SALE_SIZE, rig.size));
  await rig.sql`
    INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
    SELECT id, 1, ${window.startsAt}, ${window.endsAt} FROM unnest(${ids}::int[]) id`;
  await sleep(1000).then(() => warmPrices(rig.origin, rig.size));
  await shoppers(Math.floor((startsAt - Date.now()) / 1000) - 63);

  let wrong = 0;
  async function watch(): Promise<void> {
    await sleep(startsAt - Date.now() - 1000);
    for (let n = 0; Date.now() < startsAt + 2000; n++) {
      const askedAt = Date.now();
      const onSale = (await readPrices(rig.stack.edgeUrl, idsFrom(((n * 24) % (ids.length - 24)) + 1, 24))).map(
        ({ price }) => price === 1,
      );
      if (askedAt >= startsAt ? onSale.includes(false) : Date.now() < startsAt && onSale.includes(true)) wrong++;
    }
  }
  const before = await minute();
  assert.ok(Date.now() < startsAt - 1000);
  const [after] = await Promise.all([minute(), watch()]);
  return {
    measure: `A sale on ${whole(ids.length)} products starts`,
    target: "p99 and loads within 1.5× of the minute before; no stale price",
    result: `p99 ${ms(after.p99Ms)} (${times(after.p99Ms / before.p99Ms)}); ${whole(after.loads)} loads against ${whole(before.loads)}; ${wrong} stale`,
  };
}

async function repricing(rig: Rig, shoppers: Shoppers, count: number, target: string): Promise<Row> {
  const { stack, size } = rig;
  const buyers = new Traffic();
  buyers.repeat(100, () => buy(buyers, stack.edgeUrl));
  async function reprice(): Promise<number> {
    await sleep(2000);
    const [old] = await readPrices(stack.edgeUrl, [count]);
    const startedAt = performance.now();
    await runJob(stack, {
      select: count === size ? { all: true } : { ids: idsFrom(1, count) },
      change: { amount: 1000 },
    });
    const [served] = await readPrices(stack.edgeUrl, [count]);
    assert.equal(served?.listPrice, Number(old?.listPrice) + 1000);
    return performance.now() - startedAt;
  }
  const [tookMs] = await Promise.all([reprice(), shoppers(12)]).finally(() => buyers.stop());
  return { measure: `A job reprices ${whole(count)} products`, target, result: `${(tookMs / 1000).toFixed(1)} s` };
}

/** Changes, each made while shoppers use all the machine: pages and their prices, other prices, and listings by price. */
export async function measureFreshness(rig: Rig): Promise<Row[]> {
  const { stack, size, sql } = rig;
  await sql`UPDATE products SET stock = 1000000 WHERE id <= 100`;
  const views = await warmPages(stack.edgeUrl, idsFrom(1, HOT_PAGES));
  const slugs = await sql<{ slug: string }[]>`SELECT slug FROM categories`;
  const listings = ["/sale", ...slugs.map(({ slug }) => `/categories/${slug}?sort=price-asc`)];
  const visits = idsFrom(0, size - 4).map((n) => [
    (n % 50 === 49 ? listings[((n - 49) / 50) % listings.length] : views[n % HOT_PAGES]?.[0]) as string,
    `/api/prices?ids=${idsFrom(n + 1, 5)}`,
  ]);
  const shoppers: Shoppers = (seconds) => wrk({ url: stack.edgeUrl, visits, zipf: true }, seconds);
  await warmPrices(rig.origin, size);
  await shoppers(5);
  return [
    await emptiedRedis(rig, shoppers),
    await commitToFresh(rig, shoppers),
    await repricing(rig, shoppers, Math.min(SALE_SIZE, size), "2 s"),
    await repricing(rig, shoppers, size, "8 s"),
    await saleStart(rig, shoppers),
  ];
}
