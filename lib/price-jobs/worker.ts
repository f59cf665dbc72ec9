import { loop, type Worker } from "@cho-pho/cache/util";
import type { Sql } from "@/db/client";
import { lockError } from "@/db/transaction";
import { rootCause } from "@/lib/platform/http/failure";
import { type Log, report } from "@/lib/platform/log";
import type { Stores } from "@/lib/platform/stores";
import { applyBatch } from "./batch";
import { writeForJob } from "./write-for-job";

const POLL_MS = 250;

/** SQLSTATE classes that trying again cannot mend: bad data, a broken constraint, a trigger that refuses. */
export const HOPELESS = /^(22|23|P0)/;

/** Ends a batch that found a product held. `write` would keep trying that one, while other jobs waited. */
const BLOCKED = new Error("The batch is blocked");

/** The jobs that are due. One that shares a product with an earlier job waits for it, so that the later price wins. */
function readyJobs(sql: Sql): Promise<{ id: number }[]> {
  return sql`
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
}

/** Says whether the job moved. An outage throws, and the loop tries again. */
async function advance(stores: Stores, log: Log, id: number): Promise<boolean> {
  function giveWay(error: unknown): never {
    if (!lockError(error)) throw error;
    report(log, error);
    throw BLOCKED;
  }
  try {
    return (await writeForJob(stores, (tx) => applyBatch(tx, id).catch(giveWay))) !== null;
  } catch (error) {
    if (error === BLOCKED) return false;
    const { code, message } = rootCause(error);
    if (!HOPELESS.test(String(code))) throw error;
    log.warn({ job: id, err: error }, "price job failed");
    await stores.writer`
      WITH dropped AS (DELETE FROM price_job_items WHERE job_id = ${id})
      UPDATE price_jobs SET status = 'failed', error = ${message}, finished_at = now()
      WHERE id = ${id} AND status IN ('scheduled', 'running')`;
    return true;
  }
}

/**
 * Every origin runs this worker, and a job is locked only for the length of one batch. A killed origin's lock ends with
 * its connection, and another origin takes the next batch.
 */
export function startJobWorker(stores: Stores, log: Log): Worker {
  return loop(log, "price jobs", POLL_MS, async () => {
    let moved = false;
    // One batch each, so that a small job does not wait for a large one.
    for (const { id } of await readyJobs(stores.sql)) moved = (await advance(stores, log, id)) || moved;
    return moved;
  });
}
