import type { Queryable } from "@/db/client";

const BATCH = 1000;

/** Deletes abandoned carts, and says whether there may be more. One that is locked is in use, and is passed over. */
export async function sweepCarts(sql: Queryable): Promise<boolean> {
  const { count } = await sql`
    DELETE FROM carts WHERE owner IN (
      SELECT owner FROM carts WHERE expires_at < now() LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
    )`;
  return count === BATCH;
}
