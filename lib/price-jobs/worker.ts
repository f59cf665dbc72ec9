import type { Sql } from "@/db/client";
import { lockError } from "@/db/transaction";
import { type Log, report } from "@/lib/platform/log";
import type { Stores } from "@/lib/platform/stores";
import type { Queue } from "@/lib/platform/worker";
import { applyBatch } from "./batch";
import { writeForJob } from "./write-for-job";

/** Ends a batch that found a product held. `write` would keep trying that one, while other jobs waited. */
const BLOCKED = new Error("The batch is blocked");

/** The jobs that are due. One that shares a product with an earlier job waits for it, so that the later price wins. */
async function readyJobs(sql: Sql): Promise<number[]> {
  const jobs = await sql<{ id: number }[]>`
    WITH due AS (SELECT id, run_at, cursor FROM price_jobs WHERE status IN ('scheduled', 'running') AND run_at <= now())
    SELECT id FROM due job
    WHERE NOT EXISTS (
      SELECT FROM due earlier
      WHERE (earlier.run_at, earlier.id) < (job.run_at, job.id) AND EXISTS (
        SELECT product_id FROM price_job_items WHERE job_id = earlier.id AND product_id > earlier.cursor
        INTERSECT SELECT product_id FROM price_job_items WHERE job_id = job.id AND product_id > job.cursor
      )
    )
    ORDER BY run_at, id`;
  return jobs.map(({ id }) => id);
}

/** The jobs that are ready take one batch each in turn, so that a small job does not wait for a large one. */
export function priceJobQueue(stores: Stores, log: Log): Queue<number> {
  function giveWay(error: unknown): never {
    if (!lockError(error)) throw error;
    report(log, error);
    throw BLOCKED;
  }
  return {
    name: "price jobs",
    pollMs: 250,
    concurrency: 1,
    claim: () => readyJobs(stores.sql),
    process: (id) =>
      writeForJob(stores, (tx) => applyBatch(tx, id).catch(giveWay)).then(
        (outcome) => outcome !== null,
        (error) => (error === BLOCKED ? false : Promise.reject(error)),
      ),
    fail: (id, message) => stores.writer`
      WITH dropped AS (DELETE FROM price_job_items WHERE job_id = ${id})
      UPDATE price_jobs SET status = 'failed', error = ${message}, finished_at = now()
      WHERE id = ${id} AND status IN ('scheduled', 'running')`,
  };
}
