import type { Sql } from "@/db/client";
import { ALL_TIME, type OrderQuery } from "./query";
import { allIds } from "./search";

/** A shop with more orders gets sums only for chosen days, so that a search never waits for all of them to be added up. */
const MAX_UNDATED_ORDERS = 50_000;

const NOTHING = { count: 0, total: 0, tax: 0, refunded: 0, unpaid: 0 };

/** `tax` is the tax in `total`, and `unpaid` the part of `total` that has not come in. */
export type Totals = typeof NOTHING;

export interface Takings {
  totals: Totals;
  days: (Totals & { date: string })[];
}

/** The sums of the orders that a query finds, without cancelled ones. A refund counts on the day of its order. */
export async function readTakings(sql: Sql, query: OrderQuery): Promise<Takings | null> {
  if (!query.period) {
    const [{ span }] = await sql<[{ span: number }]>`SELECT coalesce(max(id) - min(id), 0) AS span FROM orders`;
    if (span >= MAX_UNDATED_ORDERS) return null;
  }
  const { since, until, days = [] } = query.period ?? ALL_TIME;
  const { q, status, paymentStatus } = query;
  const isIn = (state: string | undefined) =>
    state === undefined
      ? sql`true`
      : sql`${state} IN (order_status(cancelled_at, shipped_at),
          CASE WHEN dispute IN ('open', 'lost') THEN 'disputed' ELSE payment_status(paid_at, refunded, total) END)`;
  // This spelling has the ids hashed once, however many they are, where a join would read them again for each day.
  const isFound = q ? sql`(id IN (SELECT unnest((SELECT ${await allIds(sql, query)}::integer[])))) IS TRUE` : sql`true`;
  const edges = [since, ...days.slice(1).map(({ start }) => start), until].map((edge) => edge.toISOString());
  // Each day is one range of the index `orders_by_time`, which holds every column that this reads.
  const sums = await sql<Totals[]>`
    SELECT sums.* FROM unnest(${edges.slice(0, -1)}::timestamptz[], ${edges.slice(1)}::timestamptz[]) AS day (since, until),
      LATERAL (
        SELECT count(*), coalesce(sum(total), 0)::bigint AS total, coalesce(sum(tax), 0)::bigint AS tax,
          coalesce(sum(refunded), 0)::bigint AS refunded,
          coalesce(sum(total) FILTER (WHERE paid_at IS NULL), 0)::bigint AS unpaid
        FROM orders
        WHERE placed_at >= since AND placed_at < until AND cancelled_at IS NULL
          AND ${isIn(status)} AND ${isIn(paymentStatus)} AND ${isFound}
      ) AS sums
    ORDER BY since`;
  return { totals: addUp(sums), days: days.map(({ date }, index) => ({ date, ...(sums[index] as Totals) })) };
}

function addUp(parts: Totals[]): Totals {
  const totals = { ...NOTHING };
  for (const part of parts) for (const name of Object.keys(totals) as (keyof Totals)[]) totals[name] += part[name];
  return totals;
}
