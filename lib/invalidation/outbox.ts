import type { Queryable, Sql } from "@/db/client";
import { transaction } from "@/db/transaction";
import { type Change, effectsOf } from "@/lib/catalog/tags";

export interface Row extends Change {
  id: number;
}

export interface Snapshot {
  /** The Redis server that earlier rows were applied to, and the epoch that began with it. */
  redisServer: string;
  epoch: string;
  rows: Row[];
}

export const ROWS_AT_ONCE = 5000;

/** Reads what is there, not what follows the last id: transactions commit out of order. It locks and claims nothing. */
export async function readOutbox(sql: Sql): Promise<Snapshot> {
  const [snapshot] = await sql<[Snapshot]>`
    SELECT redis_server, epoch, (
      SELECT coalesce(json_agg(pending), '[]') FROM (SELECT id, kind, ids FROM outbox ORDER BY id LIMIT ${ROWS_AT_ONCE}) pending
    ) AS rows
    FROM cache_epoch`;
  return snapshot;
}

/** Makes every cached value a miss. Of origins that try from the same epoch, one succeeds. */
export async function beginEpoch(sql: Sql, from: string, redisServer: string): Promise<void> {
  await sql`UPDATE cache_epoch SET epoch = DEFAULT, redis_server = ${redisServer} WHERE epoch = ${from}`;
}

/** Removes handled rows, and hands their tags on in the same transaction. Rows that another origin is removing are its job. */
export function retire(
  sql: Sql,
  rows: Row[],
  onTags: (tx: Queryable, tags: string[]) => Promise<unknown>,
): Promise<boolean> {
  return transaction(sql, async (tx) => {
    const [, removed] = await Promise.all([
      // If a crash forgets this transaction, the rows are simply handled again.
      tx`SET LOCAL synchronous_commit = off`,
      tx<{ id: number }[]>`
        DELETE FROM outbox WHERE id IN (SELECT id FROM outbox WHERE id = ANY(${rows.map(({ id }) => id)}) FOR UPDATE SKIP LOCKED)
        RETURNING id`,
    ]);
    const mine = new Set(removed.map(({ id }) => id));
    const { tags } = effectsOf(rows.filter(({ id, kind }) => kind !== "price" && mine.has(id)));
    if (tags.length > 0) await onTags(tx, tags);
    return tags.length > 0;
  });
}
