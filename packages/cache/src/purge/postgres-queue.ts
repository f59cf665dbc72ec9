import type { Sql } from "../postgres/connect.ts";
import type { PurgeQueue, QueuedPurge } from "./queue.ts";

/**
 * A long transaction keeps deleted rows in the index, where a claim would have to scan them. So most claims look only
 * at rows that fell due within this many seconds.
 */
const LOOK_BACK_SECONDS = 10;

const idsOf = (claimed: readonly QueuedPurge[]): string[] => claimed.map(({ id }) => id);

/** The purge queue in PostgreSQL, where it outlasts Redis and is filled in the same step that empties the outbox. */
export function postgresQueue(sql: Sql): PurgeQueue {
  const lookedAtAll = new Map<string, number>();
  return {
    async add(edges, tags) {
      await sql`SELECT cho_pho_cache.queue_purge(${[...tags]}::text[], ${edges}::text[])`;
    },

    async claim(edge, leaseMs) {
      const now = performance.now();
      const whole = now - (lookedAtAll.get(edge) ?? Number.NEGATIVE_INFINITY) > LOOK_BACK_SECONDS * 500;
      const lately = whole ? sql`` : sql`AND due_at > now() - ${LOOK_BACK_SECONDS} * interval '1 second'`;
      const claimed = await sql<QueuedPurge[]>`
        UPDATE cho_pho_cache.purge_queue SET due_at = now() + ${leaseMs} * interval '1 millisecond'
        WHERE id = ANY(ARRAY(
          SELECT id FROM cho_pho_cache.purge_queue WHERE edge = ${edge} AND due_at <= now() ${lately} FOR UPDATE SKIP LOCKED
        )) AND NOT EXISTS (SELECT FROM cho_pho_cache.purge_queue WHERE edge = ${edge} AND attempts > 0 AND due_at > now())
        RETURNING id, tags, attempts, repeat`;
      if (whole) lookedAtAll.set(edge, now);
      return claimed;
    },

    async extend(_, claimed, leaseMs) {
      await sql`
        UPDATE cho_pho_cache.purge_queue SET due_at = now() + ${leaseMs} * interval '1 millisecond'
        WHERE id = ANY(${idsOf(claimed)}::uuid[])`;
    },

    async settle(edge, claimed, followUps) {
      await sql`
        WITH settled AS (DELETE FROM cho_pho_cache.purge_queue WHERE id = ANY(${idsOf(claimed)}::uuid[]) RETURNING id)
        INSERT INTO cho_pho_cache.purge_queue (edge, tags, attempts, repeat, due_at)
        SELECT ${edge}, tags, attempts, repeat, now() + "inMs" * interval '1 millisecond'
        FROM jsonb_to_recordset(${JSON.stringify(followUps)}::text::jsonb)
          AS follow_up (tags text[], attempts integer, repeat boolean, "inMs" float8)
        WHERE EXISTS (SELECT FROM settled)`;
    },

    async keep(edges, unusedSeconds) {
      await sql`
        WITH named AS (
          INSERT INTO cho_pho_cache.edges SELECT unnest(${edges}::text[]), now()
          ON CONFLICT (url) DO UPDATE SET seen_at = now()
        ),
        cutoff AS (SELECT now() - ${unusedSeconds} * interval '1 second' AS moment),
        unused AS (DELETE FROM cho_pho_cache.edges USING cutoff WHERE url <> ALL(${edges}::text[]) AND seen_at < moment)
        DELETE FROM cho_pho_cache.purge_queue USING cutoff WHERE edge <> ALL(${edges}::text[]) AND due_at < moment
          AND edge NOT IN (SELECT url FROM cho_pho_cache.edges WHERE seen_at >= moment)`;
    },
  };
}
