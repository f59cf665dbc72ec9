import type { Change } from "../redis/feed.ts";
import { literal, type Sql } from "./connect.ts";

interface OutboxRow extends Change {
  transactionId: string;
}

/** Who a process is to the database. */
export interface Follower {
  namespace: string;
  /** The rules that it expects. It is empty if it was given no configuration. */
  definition: string;
  edges: string[];
}

/** What one snapshot of the database showed. */
export interface Poll {
  /** Given to a later poll, it leaves out the rows that this one returned. */
  cursor: string;
  /** The namespace's epoch and the follower's, with a space between. Null until it has called `follow`. */
  epoch: string | null;
  /** The feed that earlier rows were applied to. */
  feed: string;
  fingerprint: string;
  /** Whether the epoch began under this fingerprint. */
  sameDatabase: boolean;
  problem: string | null;
  /** Whether the follower's rules are in force. */
  installed: boolean;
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
export async function pollOutbox(sql: Sql, { namespace, definition }: Follower, cursor: string): Promise<Poll> {
  // A query without parameters takes one round trip.
  const [{ poll }] = await sql.unsafe<[{ poll: Poll }]>(
    `SELECT cho_pho_cache.poll(${[namespace, definition, cursor].map(literal).join()}) AS poll`,
  );
  // A trigger leaves in the tags that a row has both before and after, because that is cheaper for the writer.
  for (const change of poll.changes ?? []) change.tags = [...new Set(change.tags)];
  return poll;
}

/** Has rows kept for this follower. Returns whether some rules are no longer needed. */
export async function follow(sql: Sql, { namespace, definition, edges }: Follower, poll: Poll): Promise<boolean> {
  const [{ unused }] = await sql<[{ unused: boolean }]>`
    SELECT cho_pho_cache.follow(${namespace}, ${definition}, ${edges}::text[], ${poll.fingerprint}) AS unused`;
  return unused;
}

/** Makes every value of the namespace a miss. Of the processes that try from the same epoch, one succeeds. */
export async function adoptFeed(sql: Sql, { namespace }: Follower, { epoch }: Poll, feed: string): Promise<void> {
  await sql`
    UPDATE cho_pho_cache.namespaces SET epoch = DEFAULT, feed = ${feed}
    WHERE name = ${namespace} AND epoch::text = split_part(${epoch}, ' ', 1)`;
}

/** Makes every value of the follower a miss, and purges its edges. */
export async function adoptFingerprint(
  sql: Sql,
  { namespace, definition, edges }: Follower,
  poll: Poll,
): Promise<void> {
  await sql`
    SELECT cho_pho_cache.adopt_fingerprint(
      ${namespace}, ${definition}, ${edges}::text[], ${poll.fingerprint}, split_part(${poll.epoch}, ' ', 2)::uuid
    )`;
}

export async function announce(sql: Sql, tags: readonly string[]): Promise<void> {
  await sql`INSERT INTO cho_pho_cache.outbox (tags, size) VALUES (${[...tags]}::text[], ${tags.length})`;
}

/** Removes applied rows and queues their purges. Returns whether there is anything to purge. */
export async function retire(sql: Sql, { namespace, edges }: Follower, rows: OutboxRow[]): Promise<boolean> {
  // The commit need not wait for the disk: if a crash forgets it, the rows are applied again.
  const [result] = await sql<{ queued: boolean }[]>`
    SELECT set_config('synchronous_commit', 'off', true), cho_pho_cache.retire(
      ${namespace}, ${rows.map((row) => row.transactionId)}::text[]::xid8[], ${rows.map((row) => row.id)}::uuid[], ${edges}::text[]
    ) AS queued`;
  return result?.queued === true;
}

/** A poll reads two backlogs, everyone's and its namespace's. If they are too long together, one is over half the limit. */
export async function compactOutbox(sql: Sql): Promise<void> {
  await sql`SELECT cho_pho_cache.compact(0.5)`;
}
