import { eq } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { expr, NOW, orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { Problem } from "@/lib/platform/http/problem";
import type { Stores } from "@/lib/platform/stores";
import { CHANGED_SINCE } from "./batch";
import { getJob } from "./queries";
import { endSalesOfJob, withdrawSales } from "./sales";
import { priceJobItems, priceJobs, replacedSales } from "./schema";
import { storePlan } from "./store-plan";
import type { Change, Job, Plan, PriceChange, Skipped } from "./types";
import { writeForJob } from "./write-for-job";

/** Locks a job, which waits for any batch of it that is being applied. */
async function lockJob(tx: Transaction, id: number): Promise<Job> {
  await orm(tx).select({ id: priceJobs.id }).from(priceJobs).where(eq(priceJobs.id, id)).for("no key update");
  return getJob(tx, id);
}

/** Stops a job and ends its sales. List prices that it has changed stay, for an undo to put back. */
export async function cancelJob(stores: Stores, id: number, by: string): Promise<Job> {
  await writeForJob(stores, async (tx) => {
    const job = await lockJob(tx, id);
    if (job.status === "cancelled") return null;
    if (!job.canCancel) throw new Problem(409, `Job ${id} has finished${job.canUndo ? ". Undo it instead" : ""}.`);
    // A job that has not begun goes as if it had never been, and so the sales that it was to replace run on.
    const hasBegun = job.sale ? job.sale !== "upcoming" : job.status !== "scheduled";
    await (hasBegun ? endSalesOfJob : withdrawSales)(tx, id);
    await orm(tx).delete(priceJobItems).where(eq(priceJobItems.jobId, id));
    await orm(tx)
      .update(priceJobs)
      .set({ status: "cancelled", cancelledBy: by, finishedAt: NOW })
      .where(eq(priceJobs.id, id));
    return { jobId: id, complete: false };
  });
  return getJob(stores.sql, id);
}

/** The job's changes of list price that no undo has put back, or that the undo of an undo has made again. */
function pricesInForce(sql: Queryable, jobId: number): Promise<(PriceChange & { current: number })[]> {
  return sql`
    SELECT p.id, p.sku, p.name, h.new_price AS "from", h.old_price AS "to", 'price' AS kind, p.price AS current
    FROM (
      SELECT product_id, max(old_price) FILTER (WHERE own) AS old_price, max(new_price) FILTER (WHERE own) AS new_price
      FROM (SELECT ${jobId}::integer, false, true UNION ALL SELECT id, reverts, false FROM undos_of(${jobId})) AS chain (id, reverts, own)
      JOIN price_history ON job_id = chain.id
      GROUP BY product_id HAVING sum(CASE WHEN reverts THEN -1 ELSE 1 END) > 0
    ) AS h JOIN products p ON p.id = h.product_id ORDER BY p.id`;
}

async function planUndo(sql: Queryable, job: Job): Promise<Plan> {
  const prices = await pricesInForce(sql, job.id);
  const sales = await sql<Change[]>`
    SELECT p.id, p.sku, p.name, 'saleEnd' AS kind, s.price AS "from", p.price AS "to", s.id AS sale_id, starts_at, ends_at
    FROM sale_prices s JOIN products p ON p.id = s.product_id WHERE job_id = ${job.id} AND ends_at > now()
    UNION ALL SELECT p.id, p.sku, p.name, 'saleBack', p.price, s.price, sale_id, starts_at, ends_at
    FROM replaced_sales s JOIN products p ON p.id = s.product_id
    WHERE replaced_by = ${job.id} AND ends_at > now()
      AND product_id NOT IN (SELECT product_id FROM replaced_sales WHERE job_id = ${job.id})`;
  const reason = expr<string>`'has had its sale replaced since, by job ' || ${replacedSales.replacedBy}`;
  const superseded = await orm(sql)
    .select({ id: products.id, sku: products.sku, reason })
    .from(replacedSales)
    .innerJoin(products, eq(products.id, replacedSales.productId))
    .where(eq(replacedSales.jobId, job.id))
    .orderBy(products.id);
  const moved = prices.filter(({ current, from }) => current !== from);
  return {
    description: `Undo job ${job.id}: ${job.description}`,
    startsAt: null,
    undoes: job.id,
    pinned: true,
    changes: [...prices.filter(({ current, from }) => current === from), ...sales],
    skipped: [...moved.map(({ id, sku }) => ({ id, sku, reason: CHANGED_SINCE })), ...superseded],
  };
}

/** Names what stands in the way of an undo, going by the first product that it would skip. */
async function nothingToRestore(sql: Queryable, jobId: number, [first]: Skipped[]): Promise<Problem> {
  const productId = first && "id" in first ? first.id : null;
  const [later] = await sql<{ jobId: number | null }[]>`
    SELECT replaced_by AS job_id FROM replaced_sales WHERE job_id = ${jobId} AND product_id = ${productId}
    UNION ALL (SELECT job_id FROM price_history WHERE product_id = ${productId} ORDER BY changed_at DESC LIMIT 1)`;
  const advice = later?.jobId && later.jobId !== jobId ? ` Undo job ${later.jobId} first.` : "";
  return new Problem(409, `Nothing was undone: every price that job ${jobId} set has been changed since.${advice}`);
}

/** Starts the job that reverses what can still be reversed of another. With nothing more to do, it returns the last. */
export async function undoJob(stores: Stores, id: number, by: string): Promise<Job> {
  const undo = await writeForJob(stores, async (tx) => {
    const job = await lockJob(tx, id);
    const plan = job.canUndo ? await planUndo(tx, job) : null;
    if (plan && plan.changes.length > 0) return storePlan(tx, plan, { name: by });
    if (job.undoneBy) return { jobId: job.undoneBy, complete: false };
    if (plan) throw await nothingToRestore(tx, id, plan.skipped);
    throw new Problem(
      409,
      job.canCancel ? `Job ${id} has not finished. Cancel it first.` : `Job ${id} has left nothing to undo.`,
    );
  });
  return getJob(stores.sql, undo?.jobId ?? id);
}
