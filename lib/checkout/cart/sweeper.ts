import { loop, type Worker } from "@/lib/loop";
import type { Shop } from "@/lib/origin/services";

const BATCH = 1000;

/** Deletes abandoned carts. One that is locked is in use, and is passed over. */
export function startCartSweeper({ log, sql }: Shop): Worker {
  return loop(log, "cart sweeper", 60_000, async () => {
    const { count } = await sql`
      DELETE FROM carts WHERE owner IN (
        SELECT owner FROM carts WHERE expires_at < now() LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
      )`;
    return count === BATCH;
  });
}
