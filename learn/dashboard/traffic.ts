import { z } from "zod";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { readShopSettings } from "@/lib/catalog/shop";
import { Problem } from "@/lib/platform/http/problem";
import { offeredLocale } from "@/lib/platform/shop";
import { pathTo } from "@/lib/routes";
import { TRAFFIC } from "./limits";
import { shopperTraffic } from "./schema";

export interface Traffic {
  rate: number;
  /** Zero once it has ended or been stopped. */
  secondsLeft: number;
  views: number;
  failures: number;
}

export const trafficOrder = z.strictObject({
  rate: z.int().min(1).max(TRAFFIC.maxRate).default(TRAFFIC.rate),
  seconds: z.int().min(1).max(TRAFFIC.maxSeconds).default(TRAFFIC.seconds),
});

/** Few enough that the popular ones are seen again within a page's lifetime. */
const PRODUCTS = 2000;

/** Starts the one run that a shop may have. The shoppers of any origin will find it. */
export async function startTraffic(sql: Queryable, { rate, seconds }: z.output<typeof trafficOrder>): Promise<void> {
  const locale = offeredLocale(await readShopSettings(sql), "en");
  const started = await sql`
    INSERT INTO shopper_traffic (rate, ends_at, paths)
    SELECT ${rate}, now() + make_interval(secs => ${seconds}), array_agg(path ORDER BY rank)
    FROM (
      SELECT ${pathTo("home", locale)}::text AS path, 0 AS rank
      UNION ALL SELECT ${pathTo("category", locale)} || slug, 10 * row_number() OVER (ORDER BY id) FROM categories
      UNION ALL (
        SELECT ${pathTo("product", locale)}::text || id, row_number() OVER (ORDER BY id)
        FROM products WHERE NOT archived ORDER BY id LIMIT ${PRODUCTS})
    ) AS pages
    ON CONFLICT (only_row) DO UPDATE
    SET rate = excluded.rate, ends_at = excluded.ends_at, paths = excluded.paths, views = 0, failures = 0
    WHERE shopper_traffic.ends_at <= now()`;
  if (started.count === 0) throw new Problem(409, "Shoppers are browsing already. Stop them first.");
}

export async function stopTraffic(sql: Queryable): Promise<void> {
  await sql`UPDATE shopper_traffic SET ends_at = least(ends_at, now())`;
}

/** The latest run, if there has been one. */
export async function readTraffic(sql: Queryable): Promise<Traffic | null> {
  const { rate, views, failures, endsAt } = shopperTraffic;
  const secondsLeft = expr`greatest(0, ceil(extract(epoch FROM ${endsAt} - now())))`.mapWith(Number);
  const [traffic] = await orm(sql).select({ rate, views, failures, secondsLeft }).from(shopperTraffic);
  return traffic ?? null;
}

/** The pages of the coming second, unless another origin has taken it. The nth page is drawn 1/n as often as the first. */
export async function claimSecond(sql: Queryable): Promise<string[]> {
  const [second] = await sql<{ paths: string[] }[]>`
    UPDATE shopper_traffic SET next_second = now() + interval '1 second', views = views + rate
    WHERE now() >= next_second AND now() < ends_at
    RETURNING ARRAY(
      SELECT paths[floor(power(cardinality(paths) + 1, random()))::integer] FROM generate_series(1, rate)) AS paths`;
  return second?.paths ?? [];
}

export async function countFailures(sql: Queryable, failures: number): Promise<void> {
  if (failures > 0) await sql`UPDATE shopper_traffic SET failures = failures + ${failures}`;
}
