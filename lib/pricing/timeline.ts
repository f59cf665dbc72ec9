import type { Queryable } from "@/db/client";
import { currency } from "./currency";

/** A product's price at one moment, as the price API gives it. */
export interface Price {
  id: number;
  price: number;
  listPrice: number;
  currency: string;
  /** How many of an amount's digits are decimals. It is left out where the currency has none. */
  decimals?: number;
  /** Null if nobody counts it. The product can then always be bought. */
  stock: number | null;
  saleEndsAt: string | null;
  /**
   * On the price that stands for a group. `from` says that another variant costs more, `soldOut` that all which pass the
   * filters are, and `first` that this is the variant which the group's own address shows.
   */
  group?: { id: number; from: boolean; soldOut: boolean; first: boolean };
  /** PostgreSQL could not be reached, so this is the last price that the cache saw. */
  unconfirmed?: true;
}

/**
 * A product's `Price` from now on, so that a sale can start and end with no write and no miss. Each price is kept as
 * JSON, ready to send. Most products have only one, and then the timeline is just that text.
 */
export type Timeline = string | { from: number; json: string }[];

type Step = [from: number, price: number, saleEndsAt: string | null];

/** Evaluates the pricing rule now and at each later start or end of a sale. The first step has no beginning. */
export async function loadTimelines(sql: Queryable, ids: number[]): Promise<Map<number, Timeline>> {
  const rows = await sql<{ id: number; price: number; stock: number | null; steps: Step[] }[]>`
    SELECT p.id, p.price, p.stock, (
      SELECT json_agg(json_build_array(
        CASE WHEN moment = now() THEN 0 ELSE ceil(extract(epoch FROM moment) * 1000) END,
        offer.price,
        to_json(offer.sale_ends_at AT TIME ZONE 'UTC') #>> '{}' || 'Z'
      ) ORDER BY moment)
      FROM (
        SELECT now()
        UNION
        SELECT boundary FROM sale_prices s, LATERAL (VALUES (s.starts_at), (s.ends_at)) AS ends (boundary)
        WHERE s.product_id = p.id AND s.ends_at > now() AND boundary > now()
      ) AS moments (moment), price_at(p.id, p.price, moment) AS offer
    ) AS steps
    FROM products p
    WHERE p.id = ANY(${ids}) AND NOT p.archived`;
  const { code, decimals } = currency();
  const unit = { currency: code, decimals: decimals || undefined };
  return new Map(
    rows.map(({ id, price: listPrice, stock, steps }) => {
      const timeline = steps.map(([from, price, saleEndsAt]) => ({
        from,
        json: JSON.stringify({ id, price, listPrice, ...unit, stock, saleEndsAt } satisfies Price),
      }));
      return [id, timeline.length > 1 ? timeline : jsonAt(timeline, 0)];
    }),
  );
}

export function stepsOf(timeline: Timeline): Exclude<Timeline, string> {
  return typeof timeline === "string" ? [{ from: 0, json: timeline }] : timeline;
}

/** The price at a moment, in epoch milliseconds. */
export function jsonAt(timeline: Timeline, moment: number): string {
  return typeof timeline === "string" ? timeline : (timeline.findLast(({ from }) => from <= moment)?.json as string);
}
