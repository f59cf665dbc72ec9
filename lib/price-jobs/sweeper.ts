import type { Queryable } from "@/db/client";
import { EVENTS } from "./price-history";
import { LISTED } from "./types";

const PRODUCTS_A_STEP = 100;

/**
 * Deletes long-ended sales, for the next few products, and returns the last one's id.
 * A product's history shows its latest `EVENTS`, and a job keeps its first `LISTED` products. Sales from plain SQL stay.
 */
export async function sweepSales(sql: Queryable, afterId: number): Promise<number | null> {
  const [{ lastId }] = await sql<[{ lastId: number | null }]>`
    SELECT max(id) AS last_id FROM (SELECT id FROM products WHERE id > ${afterId} ORDER BY id LIMIT ${PRODUCTS_A_STEP}) AS step`;
  const unseen = await sql<{ id: number }[]>`
    SELECT s.id FROM products p, sale_prices s, LATERAL (
      SELECT DISTINCT starts_at FROM sale_prices WHERE product_id = p.id AND starts_at <= now()
      ORDER BY starts_at DESC OFFSET ${EVENTS - 1} LIMIT 1
    ) AS oldest_shown
    WHERE p.id > ${afterId} AND p.id <= ${lastId} AND s.product_id = p.id AND s.ends_at < oldest_shown.starts_at
      AND EXISTS (SELECT FROM sale_prices WHERE job_id = s.job_id AND product_id < p.id OFFSET ${LISTED - 1})`;
  if (unseen.length > 0) {
    await sql`
      DELETE FROM sale_prices WHERE id IN (
        SELECT id FROM sale_prices WHERE id = ANY(${unseen.map(({ id }) => id)}) AND ends_at < now() FOR UPDATE SKIP LOCKED
      )`;
  }
  return lastId;
}
