import type { Queryable } from "@/db/client";
import type { Settings } from "@/lib/platform/settings";

/** Queues the tags once for each edge, so that a dead edge holds up no other. Wake the purger after the commit. */
export async function enqueuePurge(
  sql: Queryable,
  { PURGE_URLS = [] }: Pick<Settings, "PURGE_URLS">,
  tags: readonly string[],
): Promise<void> {
  if (tags.length === 0 || PURGE_URLS.length === 0) return;
  await sql`
    INSERT INTO purge_queue (edge, tags) SELECT DISTINCT unnest(${PURGE_URLS}::text[]), ${[...tags]}::text[]`;
}

export interface Claim {
  id: number;
  tags: string[];
  attempts: number;
  /** The second purge of tags that were purged a moment ago. */
  repeat: boolean;
}

/** Work that goes back into the queue. */
export interface Sequel extends Omit<Claim, "id"> {
  inMs: number;
}

/**
 * Takes an edge's due rows by putting them off for `leaseMs`. It holds no lock, so if this origin dies or freezes,
 * another takes them then: purging twice is harmless. While a failed purge is backing off, newer rows wait with it.
 */
export function claimPurges(sql: Queryable, edge: string, leaseMs: number): Promise<Claim[]> {
  return sql<Claim[]>`
    UPDATE purge_queue SET due_at = now() + ${leaseMs} * interval '1 millisecond'
    WHERE id IN (SELECT id FROM purge_queue WHERE edge = ${edge} AND due_at <= now() FOR UPDATE SKIP LOCKED)
      AND NOT EXISTS (SELECT FROM purge_queue WHERE edge = ${edge} AND attempts > 0 AND due_at > now())
    RETURNING id, tags, attempts, repeat`;
}

/** Replaces claimed rows with what is left to do, in one statement. If another origin has done so, it does nothing. */
export async function settlePurges(sql: Queryable, claims: readonly Claim[], sequels: Sequel[]): Promise<void> {
  await sql`
    WITH settled AS (DELETE FROM purge_queue WHERE id = ANY(${claims.map(({ id }) => id)}::bigint[]) RETURNING *)
    INSERT INTO purge_queue (edge, created_at, tags, attempts, repeat, due_at)
    SELECT edge, created_at, sequel.tags, sequel.attempts, sequel.repeat, now() + "inMs" * interval '1 millisecond'
    FROM (SELECT edge, max(created_at) AS created_at FROM settled GROUP BY edge) AS newest,
      jsonb_to_recordset(${JSON.stringify(sequels)}::text::jsonb)
        AS sequel (tags text[], attempts integer, repeat boolean, "inMs" float8)
    WHERE cardinality(sequel.tags) > 0`;
}

/** Drops the rows of other edges. Not at once: during a deploy, origins may differ on which edges there are. */
export async function dropStrayPurges(sql: Queryable, edges: string[], olderThanSeconds: number): Promise<void> {
  await sql`
    DELETE FROM purge_queue
    WHERE edge <> ALL(${edges}::text[]) AND due_at < now() - ${olderThanSeconds} * interval '1 second'`;
}
