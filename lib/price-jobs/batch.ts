import { eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { lockJob } from "@/lib/platform/worker";
import { MAX_PRICE } from "@/lib/pricing/money";
import { roundingFault } from "./rounding";
import { priceJobItems, priceJobs } from "./schema";
import { LISTED, type Rule, type Skipped } from "./types";
import type { Outcome } from "./write-for-job";

/** Products in one transaction. They stay locked until it commits, so a checkout waits for one batch at most. */
export const BATCH_SIZE = 2000;

export const CHANGED_SINCE = "has had its price changed since";

interface Item {
  id: number;
  sku: string | null;
  current: number | null;
  expectedPrice: number | null;
  target: number;
}

function reasonToSkip({ current, expectedPrice, target }: Item, rule: Rule | null): string | null {
  if (current === null) return "has been deleted";
  if (expectedPrice !== null && current !== expectedPrice) return CHANGED_SINCE;
  const fault = rule && roundingFault(rule, current, target);
  if (fault) return fault;
  if (target < 1) return "would now cost zero or less";
  return target > MAX_PRICE ? "would now cost more than the highest price" : null;
}

/** Applies a job's next batch. Null if another origin has the job, or it is no longer due. */
export async function applyBatch(tx: Transaction, jobId: number): Promise<Outcome | null> {
  type Locked = Pick<typeof priceJobs.$inferSelect, "cursor" | "rule" | "skippedCount">;
  const job = await lockJob<Locked>(tx, "price_jobs", jobId, ["cursor", "rule", "skipped_count"]);
  if (!job) return null;
  // The history trigger reads the job's id.
  await tx`SELECT set_config('cho_pho.job_id', ${String(jobId)}, true)`;

  // Products are locked in id order, as at checkout, so nothing deadlocks.
  const items = await tx<Item[]>`
    SELECT i.product_id AS id, p.sku, p.price AS current, i.expected_price,
      coalesce(i.price, changed_price(p.price, ${job.rule && tx.json(job.rule)})) AS target
    FROM (
      SELECT * FROM price_job_items WHERE job_id = ${jobId} AND product_id > ${job.cursor} ORDER BY product_id LIMIT ${BATCH_SIZE}
    ) AS i
    LEFT JOIN LATERAL (SELECT sku, price FROM products WHERE id = i.product_id FOR NO KEY UPDATE) AS p ON true
    ORDER BY i.product_id`;

  const changing: Item[] = [];
  const skipped: Skipped[] = [];
  for (const item of items) {
    const reason = reasonToSkip(item, job.rule);
    if (reason) skipped.push({ id: item.id, sku: item.sku ?? `#${item.id}`, reason });
    else if (item.target !== item.current) changing.push(item);
  }
  const ids = changing.map(({ id }) => id);
  await tx`
    UPDATE products p SET price = new.price
    FROM unnest(${ids}::integer[], ${changing.map(({ target }) => target)}::bigint[]) AS new (id, price)
    WHERE p.id = new.id AND p.id = ANY(${ids})`;
  const listed = skipped.slice(0, Math.max(0, LISTED - job.skippedCount));
  await orm(tx)
    .update(priceJobs)
    .set({
      status: "running",
      cursor: items.at(-1)?.id ?? job.cursor,
      done: expr`${priceJobs.done} + ${items.length}`,
      skipped: expr`${priceJobs.skipped} || ${expr.param(listed)}::jsonb`,
      skippedCount: job.skippedCount + skipped.length,
    })
    .where(eq(priceJobs.id, jobId));

  const complete = items.length < BATCH_SIZE;
  if (complete) await orm(tx).delete(priceJobItems).where(eq(priceJobItems.jobId, jobId));
  return { jobId, complete };
}
