import type { Fragment } from "postgres";
import type { Transaction } from "@/db/client";
import { slices } from "@/lib/platform/slices";

/** Rows in one statement, so that none runs into the query timeout. */
export const ROWS_A_STATEMENT = 20_000;

/** A sale at the price `to` on product `id`. Times may be epoch milliseconds, and a null start is the job's, or now. */
export type PlannedSale = { id: number; to: number; startsAt: Date | number | null; endsAt: Date | number };

/** Writes sales ahead. They share a transaction, so they appear for all their products at once. */
export async function addSales(
  tx: Transaction,
  jobId: number | null,
  sales: PlannedSale[],
  startsAt: Date | null = null,
): Promise<void> {
  for await (const slice of slices(sales, ROWS_A_STATEMENT)) {
    await tx`
      INSERT INTO sale_prices (job_id, product_id, price, starts_at, ends_at)
      SELECT ${jobId}::integer, id, sale.price, coalesce(to_timestamp(starts / 1000), date_trunc('second', now())), to_timestamp(ends / 1000)
      FROM unnest(
        ${slice.map(({ id }) => id)}::integer[], ${slice.map(({ to }) => to)}::bigint[],
        ${slice.map((sale) => (sale.startsAt ?? startsAt)?.valueOf() ?? null)}::numeric[],
        ${slice.map(({ endsAt }) => +endsAt)}::numeric[]
      ) AS sale (id, price, starts, ends)
      WHERE to_timestamp(ends / 1000) > now() AND EXISTS (SELECT FROM products p WHERE p.id = sale.id)`;
  }
}

/** Cuts sales short at a moment. What has run stays, for the price history; what has not begun is deleted. */
async function cutSales(tx: Transaction, which: Fragment, moment: Fragment): Promise<void> {
  await tx`DELETE FROM sale_prices WHERE ${which} AND starts_at >= ${moment}`;
  await tx`UPDATE sale_prices SET ends_at = ${moment} WHERE ${which} AND ends_at > ${moment}`;
}

const momentOf = (tx: Transaction, at: Date | null): Fragment => tx`coalesce(${at}, date_trunc('milliseconds', now()))`;

/** Ends sales now and for good: undoing a job that had cut one short no longer brings the rest of it back. */
export async function endSales(tx: Transaction, saleIds: number[]): Promise<void> {
  const now = momentOf(tx, null);
  await cutSales(tx, tx`id = ANY(${saleIds})`, now);
  await tx`UPDATE replaced_sales SET ends_at = ${now} WHERE sale_id = ANY(${saleIds}) AND ends_at > ${now}`;
}

/** Ends a job's sales in the same way. Those that it replaced stay ended, unless the job is undone. */
export async function endSalesOfJob(tx: Transaction, jobId: number): Promise<void> {
  const now = momentOf(tx, null);
  await cutSales(tx, tx`job_id = ${jobId}`, now);
  await tx`UPDATE replaced_sales SET ends_at = ${now} WHERE job_id = ${jobId} AND ends_at > ${now}`;
  await tx`UPDATE price_jobs SET ends_at = ${now} WHERE id = ${jobId} AND ends_at > ${now}`;
}

/** Ends the sales that a price file replaces, and keeps what was left of them. */
export async function replaceSales(tx: Transaction, jobId: number, saleIds: number[], at: Date | null): Promise<void> {
  const moment = momentOf(tx, at);
  for await (const ids of slices(saleIds, ROWS_A_STATEMENT)) {
    await tx`
      INSERT INTO replaced_sales (replaced_by, sale_id, product_id, price, starts_at, ends_at, job_id)
      SELECT ${jobId}, id, product_id, price, starts_at, ends_at, job_id FROM sale_prices
      WHERE id = ANY(${ids}) AND ends_at > ${moment} ORDER BY id FOR UPDATE`;
    await cutSales(tx, tx`id = ANY(${ids})`, moment);
  }
}

/**
 * Ends a job's sales now, and brings back those that it replaced. If a later file has since replaced this job's sale
 * too, the earlier sale is handed to that file's job instead, so that undoing that job brings it back.
 */
export async function withdrawSales(tx: Transaction, jobId: number): Promise<void> {
  const now = momentOf(tx, null);
  await endSalesOfJob(tx, jobId);
  await tx`
    INSERT INTO replaced_sales (replaced_by, sale_id, product_id, price, starts_at, ends_at, job_id)
    SELECT later.replaced_by, sale_id, product_id, price, starts_at, ends_at, job_id
    FROM replaced_sales earlier JOIN (
      SELECT product_id, max(replaced_by) AS replaced_by FROM replaced_sales WHERE job_id = ${jobId} GROUP BY product_id
    ) AS later USING (product_id)
    WHERE earlier.replaced_by = ${jobId}
    ON CONFLICT (replaced_by, sale_id) DO UPDATE SET ends_at = greatest(replaced_sales.ends_at, excluded.ends_at)`;
  await tx`
    WITH superseded AS (DELETE FROM replaced_sales WHERE job_id = ${jobId} RETURNING product_id),
    replaced AS (DELETE FROM replaced_sales WHERE replaced_by = ${jobId} RETURNING *),
    due AS (
      SELECT * FROM replaced
      WHERE ends_at > now() AND product_id IN (SELECT product_id FROM replaced EXCEPT SELECT product_id FROM superseded)
    ),
    prolonged AS (
      UPDATE sale_prices s SET ends_at = due.ends_at FROM due WHERE s.id = due.sale_id AND s.ends_at > now() RETURNING s.id
    )
    INSERT INTO sale_prices (job_id, product_id, price, starts_at, ends_at)
    SELECT job_id, product_id, due.price, greatest(starts_at, ${now}), ends_at
    FROM due JOIN products p ON p.id = product_id WHERE sale_id NOT IN (SELECT id FROM prolonged)`;
}
