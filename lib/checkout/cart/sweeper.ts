import { loop, type Worker } from "@cho-pho/cache/util";
import type { Queryable } from "@/db/client";
import type { Log } from "@/lib/platform/log";

const BATCH = 1000;

/** Deletes abandoned carts. One that is locked is in use, and is passed over. */
export function startCartSweeper(sql: Queryable, log: Log): Worker {
  return loop(log, "cart sweeper", 60_000, async () => {
    const { count } = await sql`
      DELETE FROM carts WHERE owner IN (
        SELECT owner FROM carts WHERE expires_at < now() LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
      )`;
    return count === BATCH;
  });
}
