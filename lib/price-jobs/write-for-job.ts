import { ANNOUNCED_TAGS_SQL } from "@cho-pho/cache/postgres";
import type { Transaction } from "@/db/client";
import type { Stores } from "@/lib/platform/stores";

export interface Outcome {
  jobId: number;
  /** Nothing is left to write, so the job is done once the caches are fresh. */
  complete: boolean;
}

/** Notes on the job what this transaction's triggers have announced, and says whether they announced anything. */
async function noteEffects(tx: Transaction, jobId: number): Promise<boolean> {
  const [noted] = await tx<{ announced: boolean }[]>`
    WITH announced AS (${tx.unsafe(ANNOUNCED_TAGS_SQL)})
    UPDATE price_jobs SET
      keys_invalidated = keys_invalidated + (SELECT count(*) FROM announced),
      tags_purged = ARRAY(SELECT unnest(tags_purged) UNION SELECT tag FROM announced WHERE purge ORDER BY 1)
    WHERE id = ${jobId}
    RETURNING EXISTS (SELECT FROM announced) AS announced`;
  return noted?.announced === true;
}

/**
 * A `write` that records what it did to the caches. `work` returns null if it found nothing to do.
 * The job becomes `done` only afterwards, when no request can see an old price. After a crash in between, a worker
 * finds the job with nothing left to write, and finishes it in the same way.
 */
export async function writeForJob(
  stores: Stores,
  work: (tx: Transaction) => Promise<Outcome | null>,
): Promise<Outcome | null> {
  const written = await stores.write(async (tx) => {
    const outcome = await work(tx);
    return outcome && { ...outcome, announced: await noteEffects(tx, outcome.jobId), committingAt: performance.now() };
  });
  if (!written) return null;
  const { jobId, complete, announced, committingAt } = written;
  const freshAfterMs = announced ? Math.ceil(performance.now() - committingAt) : null;
  await stores.writer`
    UPDATE price_jobs SET
      fresh_after_ms = greatest(fresh_after_ms, ${freshAfterMs}),
      finished_at = CASE WHEN ${complete} AND status = 'running' THEN now() ELSE finished_at END,
      status = CASE WHEN ${complete} AND status = 'running' THEN 'done' ELSE status END
    WHERE id = ${jobId}`;
  return { jobId, complete };
}
