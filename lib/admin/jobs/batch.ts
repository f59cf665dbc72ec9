import type { Transaction } from "@/db/client";
import { MAX_PRICE } from "@/lib/pricing/money";
import { roundingFault } from "./rounding";
import { LISTED, type Rule, type Skipped } from "./types";
import type { Outcome } from "./write-for-job";

/** A checkout waits for one batch at most. */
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
  const [job] = await tx<{ cursor: number; rule: Rule | null; skippedCount: number }[]>`
    SELECT cursor, rule, skipped_count FROM price_jobs
    WHERE id = ${jobId} AND status IN ('scheduled', 'running') FOR NO KEY UPDATE SKIP LOCKED`;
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
  await tx`
    UPDATE price_jobs SET
      status = 'running', cursor = ${items.at(-1)?.id ?? job.cursor}, done = done + ${items.length},
      skipped = skipped || ${tx.json(skipped.slice(0, Math.max(0, LISTED - job.skippedCount)))}::jsonb,
      skipped_count = skipped_count + ${skipped.length}
    WHERE id = ${jobId}`;

  const complete = items.length < BATCH_SIZE;
  if (complete) await tx`DELETE FROM price_job_items WHERE job_id = ${jobId}`;
  return { jobId, complete };
}
