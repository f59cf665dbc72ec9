import { EVERYTHING } from "../config.ts";
import type { Change } from "../redis/feed.ts";
import type { Sql } from "./connect.ts";
import { CHANNEL } from "./trigger-functions.ts";

interface OutboxRow extends Change {
  transactionId: string;
}

/** What one snapshot of the database showed. */
export interface Poll {
  /** Given to a later poll, it leaves out the rows that this one returned. */
  cursor: string;
  epoch: string;
  /** The feed that earlier rows were applied to. */
  feed: string;
  definition: string;
  fingerprint: string;
  /** Whether the epoch began under this fingerprint. */
  sameDatabase: boolean;
  problem: string | null;
  repairable: boolean | null;
  /** Null if there are too many to apply one by one. */
  changes: OutboxRow[] | null;
  /** PostgreSQL's time, in epoch milliseconds. */
  now: number;
}

/** A snapshot from before any transaction. */
export const FROM_THE_START = "1:1:";

/** Inside a transaction, the tags that it has invalidated so far, each as `tag` and whether edges will `purge` it. */
export const ANNOUNCED_TAGS_SQL = `
  SELECT tag, bool_or(purge) AS purge FROM cho_pho_cache.outbox, unnest(tags) AS tag
  WHERE transaction_id = pg_current_xact_id() GROUP BY tag`;

/** Relays do not lock the rows that they read: one that froze while holding them would stop the rest applying them. */
export async function pollOutbox(sql: Sql, cursor: string): Promise<Poll> {
  // A query without parameters takes one round trip, and a cursor holds only digits and punctuation.
  const [row] = await sql.unsafe<{ poll: Poll | null }[]>(`SELECT cho_pho_cache.poll('${cursor}') AS poll`);
  if (!row?.poll) throw new Error("cho_pho_cache.state is empty");
  return row.poll;
}

export function problemOf(state: Pick<Poll, "problem" | "definition">, definition = state.definition): string | null {
  return state.definition === definition ? state.problem : "the triggers were made from another configuration";
}

/**
 * Makes every cached value a miss. Of the processes that try from the same epoch, one succeeds. If rows may have
 * changed unannounced, the edges lose their pages too.
 */
export async function beginEpoch(sql: Sql, { epoch, fingerprint, sameDatabase }: Poll, feed: string): Promise<void> {
  await sql`
    WITH begun AS (
      UPDATE cho_pho_cache.state SET epoch = DEFAULT, feed = ${feed}, fingerprint = ${fingerprint}
      WHERE epoch = ${epoch} RETURNING epoch
    )
    INSERT INTO cho_pho_cache.outbox (tags) SELECT ARRAY[${EVERYTHING}] FROM begun WHERE NOT ${sameDatabase}`;
}

export async function announce(sql: Sql, tags: readonly string[]): Promise<void> {
  await sql`
    WITH written AS (INSERT INTO cho_pho_cache.outbox (tags) VALUES (${[...tags]}::text[]))
    SELECT pg_notify(${CHANNEL}, '')`;
}

/** Removes applied rows and queues their purges. Returns whether there is anything to purge. */
export async function retire(sql: Sql, rows: OutboxRow[], edges: string[]): Promise<boolean> {
  // The commit need not wait for the disk: a crash that forgets it also begins a new epoch.
  const [result] = await sql<{ queued: boolean }[]>`
    SELECT set_config('synchronous_commit', 'off', true), cho_pho_cache.retire(
      ${rows.map((row) => row.transactionId)}::text[]::xid8[], ${rows.map((row) => row.id)}::uuid[], ${edges}::text[]
    ) AS queued`;
  return result?.queued === true;
}

export async function compactOutbox(sql: Sql): Promise<void> {
  await sql`SELECT cho_pho_cache.compact()`;
}

/** Creates or re-enables the triggers. It gives up on a locked table after 200 ms, so as not to hold up writers. */
export async function repairTriggers(sql: Sql): Promise<void> {
  await sql`
    SET LOCAL lock_timeout = '200ms';
    SELECT cho_pho_cache.attach(false) FROM cho_pho_cache.health() WHERE repairable`.simple();
}
