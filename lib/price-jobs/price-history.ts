import type { Queryable } from "@/db/client";

export interface PriceEvent {
  at: Date;
  /** Only for a change of list price. */
  from: number | null;
  to: number;
  /** Only for a sale. */
  endsAt: Date | null;
  jobId: number | null;
}

/** What a shopper paid from a moment on, beside the list price. */
export interface PriceStep {
  at: Date;
  listPrice: number;
  price: number;
}

export const EVENTS = 200;

/** A product's latest changes and sales, newest first, with sales still to come. */
export function priceEvents(sql: Queryable, productId: number): Promise<PriceEvent[]> {
  return sql<PriceEvent[]>`
    SELECT changed_at AS at, old_price AS "from", new_price AS "to", NULL AS ends_at, job_id
    FROM price_history WHERE product_id = ${productId}
    UNION ALL SELECT starts_at, NULL, price, ends_at, job_id FROM sale_prices WHERE product_id = ${productId}
    ORDER BY at DESC LIMIT ${EVENTS}`;
}

/** The price at each moment that it may have moved, oldest first, and now. */
export function priceSteps(sql: Queryable, productId: number): Promise<PriceStep[]> {
  return sql<PriceStep[]>`
    WITH moments AS (
      SELECT created_at AS at FROM products WHERE id = ${productId}
      UNION SELECT changed_at FROM price_history WHERE product_id = ${productId}
      UNION SELECT unnest(ARRAY[starts_at, ends_at]) FROM sale_prices WHERE product_id = ${productId}
      UNION SELECT now()
    )
    SELECT at, list.price AS list_price, offer.price
    FROM products p,
      (SELECT at FROM moments WHERE at < now() + interval '1 year' ORDER BY at DESC LIMIT ${EVENTS}) AS latest,
      LATERAL (
        SELECT coalesce(
          (SELECT old_price FROM price_history WHERE product_id = p.id AND changed_at > at ORDER BY changed_at LIMIT 1),
          p.price
        ) AS price
      ) AS list,
      price_at(p.id, list.price, at) AS offer
    WHERE p.id = ${productId} ORDER BY at`;
}
