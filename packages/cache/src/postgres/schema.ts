import { EVERYTHING } from "../config.ts";
import { MAX_TAGS } from "../invalidator.ts";

/** A statement that changes more rows than this invalidates everything, and is not compared row by row. */
export const MAX_ROWS_A_STATEMENT = 50_000;
/** A longer outbox is replaced by one invalidation of everything. */
const MAX_OUTBOX_ROWS = 20_000;

/** The tables churn, and a long-held snapshot keeps their dead rows. An index passes over those, and a scan would not. */
const BY_INDEX = "SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off";
const CHURNS = "autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = false";

export const TABLES = `
CREATE SCHEMA IF NOT EXISTS cho_pho_cache;

-- The tags that have changed and may still be cached. Triggers write them in the transaction that makes the change.
CREATE TABLE IF NOT EXISTS cho_pho_cache.outbox (
  transaction_id xid8 DEFAULT pg_current_xact_id(),
  id uuid DEFAULT gen_random_uuid(),
  tags text[] NOT NULL,
  purge boolean NOT NULL DEFAULT true,
  size integer GENERATED ALWAYS AS (cardinality(tags)) STORED,
  PRIMARY KEY (transaction_id, id)
) WITH (${CHURNS});

CREATE TABLE IF NOT EXISTS cho_pho_cache.state (
  single boolean PRIMARY KEY DEFAULT true CHECK (single),
  -- The rules of each watched table, and a hash of all that was installed.
  tables jsonb NOT NULL DEFAULT '{}',
  definition text NOT NULL DEFAULT '',
  -- Cached values count only under the current epoch. A new one begins with another feed or another fingerprint.
  epoch uuid NOT NULL DEFAULT gen_random_uuid(),
  feed text NOT NULL DEFAULT '',
  fingerprint text NOT NULL DEFAULT ''
);
INSERT INTO cho_pho_cache.state DEFAULT VALUES ON CONFLICT DO NOTHING;

-- The edges that some process purges, so that a process which knows of none still queues their purges.
CREATE TABLE IF NOT EXISTS cho_pho_cache.edges (url text PRIMARY KEY, seen_at timestamptz NOT NULL);

CREATE TABLE IF NOT EXISTS cho_pho_cache.purge_queue (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  edge text NOT NULL,
  tags text[] NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  repeat boolean NOT NULL DEFAULT false,
  due_at timestamptz NOT NULL DEFAULT now()
) WITH (${CHURNS});
CREATE INDEX IF NOT EXISTS purge_queue_by_due ON cho_pho_cache.purge_queue (edge, due_at);

-- When revalidatePath last named each path, so that a page from the build is not served after it, even once Redis has
-- been emptied.
CREATE TABLE IF NOT EXISTS cho_pho_cache.revalidated_paths (
  namespace text,
  tag text,
  revalidated_at timestamptz NOT NULL,
  PRIMARY KEY (namespace, tag)
);

-- Every trigger that should exist, and its state. A statement that names a partition fires only that partition's.
CREATE OR REPLACE VIEW cho_pho_cache.triggers AS
WITH RECURSIVE watched (name, relation, rules, is_root) AS (
  SELECT key, to_regclass(key)::oid, value, true FROM cho_pho_cache.state, jsonb_each(tables)
  UNION ALL
  SELECT name, inhrelid, rules, false FROM watched JOIN pg_inherits ON inhparent = relation
)
SELECT watched.*, event, t.tgenabled::text AS enabled, t.oid || ' ' || t.xmin::text AS version
FROM watched CROSS JOIN unnest('{insert,update,delete,truncate}'::text[]) AS event
LEFT JOIN LATERAL (
  SELECT oid, xmin, tgenabled FROM pg_trigger WHERE tgrelid = relation AND tgname = ('cho_pho_cache_' || event)::name LIMIT 1
) AS t ON true;
`;

export const RELAY_FUNCTIONS = `
-- The fingerprint changes with whatever can change rows behind the triggers' back: a restore, a promotion, a trigger
-- that was off for a while, a rewritten table, a partition that came or went. The problem says why there is no trust.
CREATE OR REPLACE FUNCTION cho_pho_cache.health(OUT fingerprint text, OUT problem text, OUT repairable boolean)
LANGUAGE plpgsql STABLE ${BY_INDEX} AS $$
BEGIN
  SELECT
    md5(concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), to_regclass('cho_pho_cache.state')::oid,
      string_agg(concat_ws(' ', version, c.relfilenode, c.relnatts), ' ' ORDER BY relation, event))),
    CASE WHEN pg_is_in_recovery() THEN 'the database is a standby' ELSE min(CASE
      WHEN relation IS NULL THEN format('the table %s does not exist', name)
      WHEN enabled IS NULL THEN format('%s lacks its triggers', relation::regclass)
      WHEN enabled <> 'A' THEN format('the triggers of %s are not always enabled', relation::regclass)
      WHEN is_root AND c.has_parent THEN format('%s can be written through its parent', name)
      WHEN c.subscribed THEN format('%s is written by logical replication, which fires no statement trigger', name)
    END) END,
    -- A trigger that someone has dropped or disabled stays so. A new partition, or ENABLE TRIGGER ALL, is put right.
    bool_and(coalesce(enabled IN ('A', 'O'), NOT is_root)) AND bool_or(enabled IS DISTINCT FROM 'A')
  INTO fingerprint, problem, repairable
  FROM cho_pho_cache.triggers LEFT JOIN LATERAL (
    SELECT relfilenode, relnatts,
      (SELECT true FROM pg_inherits WHERE inhrelid = relation LIMIT 1) AS has_parent,
      (SELECT true FROM pg_subscription_rel WHERE srrelid = relation LIMIT 1) AS subscribed
    FROM pg_class WHERE oid = relation AND event = 'update' LIMIT 1
  ) AS c ON true;
END $$;

-- All that a relay needs, from one snapshot. Transactions commit out of order, so its cursor is the snapshot of an
-- earlier poll: the new rows are those of transactions that had not begun then, or were still running.
CREATE OR REPLACE FUNCTION cho_pho_cache.poll(seen pg_snapshot) RETURNS json
LANGUAGE plpgsql STABLE ${BY_INDEX} SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  present pg_snapshot := pg_current_snapshot();
  finished xid8[] := ARRAY(SELECT x FROM pg_snapshot_xip(seen) AS x WHERE pg_visible_in_snapshot(x, present));
BEGIN
  RETURN (
    WITH pending AS (
      SELECT * FROM cho_pho_cache.outbox
      WHERE transaction_id >= pg_snapshot_xmax(seen) AND transaction_id < pg_snapshot_xmax(present)
      UNION ALL SELECT * FROM cho_pho_cache.outbox WHERE transaction_id = ANY(finished)
      LIMIT ${MAX_OUTBOX_ROWS} + 1
    )
    SELECT json_build_object(
      'cursor', present::text, 'epoch', epoch, 'feed', feed, 'definition', definition,
      'sameDatabase', state.fingerprint = health.fingerprint, 'fingerprint', health.fingerprint,
      'problem', problem, 'repairable', repairable,
      'changes', CASE WHEN (SELECT count(*) <= ${MAX_OUTBOX_ROWS} AND coalesce(sum(size), 0) <= ${MAX_TAGS} FROM pending) THEN (
        SELECT coalesce(json_agg(json_build_object('transactionId', transaction_id::text, 'id', id, 'tags', tags)), '[]')
        FROM pending
      ) END,
      'now', extract(epoch FROM clock_timestamp()) * 1000
    )
    FROM cho_pho_cache.state, cho_pho_cache.health()
  );
END $$;

-- Queues the tags once for each edge, so that a dead edge holds up no other. Returns whether it queued anything.
CREATE OR REPLACE FUNCTION cho_pho_cache.queue_purge(stale text[], own_edges text[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO cho_pho_cache.purge_queue (edge, tags)
  SELECT url, stale FROM (
    SELECT unnest(own_edges) UNION SELECT url FROM cho_pho_cache.edges WHERE seen_at > now() - interval '1 day'
  ) AS known (url) WHERE cardinality(stale) > 0;
  RETURN FOUND;
END $$;

-- Moves applied rows on to the purge queue. It is one statement, so a process that freezes holds no lock.
CREATE OR REPLACE FUNCTION cho_pho_cache.retire(transactions xid8[], ids uuid[], own_edges text[]) RETURNS boolean
LANGUAGE plpgsql ${BY_INDEX} AS $$
DECLARE
  stale text[];
BEGIN
  WITH removed AS (
    DELETE FROM cho_pho_cache.outbox o USING unnest(transactions, ids) AS applied (transaction_id, id)
    WHERE o.transaction_id = ANY(transactions) AND (o.transaction_id, o.id) = (applied.transaction_id, applied.id)
    RETURNING tags, purge
  )
  SELECT array_agg(DISTINCT tag COLLATE "C") INTO stale FROM removed, unnest(tags) AS tag WHERE purge;
  RETURN cho_pho_cache.queue_purge(stale, own_edges);
END $$;

-- Replaces a stretch of a backlog by one row that invalidates everything.
CREATE OR REPLACE FUNCTION cho_pho_cache.compact() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM cho_pho_cache.outbox
  WHERE ctid = ANY(ARRAY(SELECT ctid FROM cho_pho_cache.outbox LIMIT ${MAX_OUTBOX_ROWS} * 2 FOR UPDATE SKIP LOCKED));
  IF FOUND THEN INSERT INTO cho_pho_cache.outbox (tags) VALUES ('{${EVERYTHING}}'); END IF;
END $$;
`;
