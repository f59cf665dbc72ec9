import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { slices } from "@/lib/platform/slices";
import { paidPrices } from "./paid-prices";
import { countProducts, firstEffect } from "./preview";
import { addSales, ROWS_A_STATEMENT, replaceSales, withdrawSales } from "./sales";
import { priceJobs } from "./schema";
import { LISTED, type Plan } from "./types";
import type { Outcome } from "./write-for-job";

export interface Author {
  name: string;
  /** The Idempotency-Key, and a hash of the request that carried it. */
  idempotency?: { key: string; requestHash: string };
}

/** Keeps which sales a job ends or brings back, and the price that then results, since nothing else would show it. */
async function recordSaleChanges(tx: Transaction, jobId: number, plan: Plan): Promise<void> {
  const changes = plan.changes.filter(({ kind }) => kind === "saleEnd" || kind === "saleBack");
  if (changes.length === 0) return;
  const paid = await paidPrices(tx, plan);
  for await (const slice of slices(changes, ROWS_A_STATEMENT)) {
    await tx`
      INSERT INTO sale_changes (job_id, product_id, kind, old_price, new_price)
      SELECT ${jobId}, * FROM unnest(
        ${slice.map(({ id }) => id)}::integer[], ${slice.map(({ kind }) => kind)}::text[],
        ${slice.map(({ from }) => from)}::bigint[], ${slice.map(paid)}::bigint[]
      )`;
  }
}

/** Stores a job. Its sales are written here and now; its list prices are left to a worker. Null if its key is taken. */
export async function storePlan(tx: Transaction, plan: Plan, { name, idempotency }: Author): Promise<Outcome | null> {
  const { description, startsAt, changes, skipped, rule, pinned, undoes = null } = plan;
  const prices = changes.filter((change) => change.kind === "price");
  const sales = changes.filter((change) => change.kind === "sale");
  const total = countProducts(changes);

  const runAt = prices.length > 0 ? startsAt : null;
  const lastEnd = sales.reduce((last, { endsAt }) => Math.max(last, +endsAt), 0);
  const [job] = await orm(tx)
    .insert(priceJobs)
    .values({
      description,
      status: runAt ? "scheduled" : "running",
      rule,
      undoes,
      createdBy: name,
      idempotencyKey: idempotency?.key,
      requestHash: idempotency?.requestHash,
      runAt: expr`greatest(${runAt}, now())`,
      startsAt: expr`greatest(${firstEffect(plan)}, now())`,
      endsAt: lastEnd ? new Date(lastEnd) : null,
      total,
      done: total - prices.length,
      skipped: skipped.slice(0, LISTED),
      skippedCount: skipped.length,
    })
    .onConflictDoNothing({ target: priceJobs.idempotencyKey })
    .returning({ id: priceJobs.id });
  if (!job) return null;

  for await (const slice of slices(prices, ROWS_A_STATEMENT)) {
    await tx`
      INSERT INTO price_job_items (job_id, product_id, price, expected_price)
      SELECT ${job.id}, * FROM unnest(
        ${slice.map(({ id }) => id)}::integer[],
        ${rule && !pinned ? [] : slice.map(({ to }) => to)}::bigint[],
        ${pinned ? slice.map(({ from }) => from) : []}::bigint[]
      )`;
  }
  await recordSaleChanges(tx, job.id, plan);
  if (undoes) {
    await withdrawSales(tx, undoes);
  } else {
    const replaced = changes.flatMap((change) => (change.kind === "saleEnd" ? change.saleId : []));
    await replaceSales(tx, job.id, replaced, startsAt);
    await addSales(tx, job.id, sales, startsAt);
  }
  return { jobId: job.id, complete: prices.length === 0 };
}
