import { EVERYTHING } from "../config.ts";
import { MAX_TAGS } from "../invalidator.ts";
import { PREFIX } from "../track/tags.ts";
import { TRUST_MS } from "../trust.ts";
import { FOLLOWER_LIFETIME } from "./configure.ts";
import { BY_INDEX } from "./schema.ts";

/** A longer outbox is replaced by one invalidation of everything. */
const MAX_OUTBOX_ROWS = 20_000;
/** Writers leave a smaller outbox alone, however many rows it has. */
const SMALL_OUTBOX_BYTES = 1_000_000;

/** A namespace whose processes are silent, and may only be idle, has this many rows kept for it. */
const KEPT_FOR_THE_SILENT = 1000;

/** By then no process still trusts an earlier epoch, so none can give an edge an old page again. */
const AFTER_TRUST = `interval '${TRUST_MS} ms'`;

/** The functions that read the outbox, empty it and keep it short. `outbox.ts` calls them. */
export const RELAY_FUNCTIONS = `
-- All that a relay needs, from one snapshot. Transactions commit out of order, so its cursor is the snapshot of an
-- earlier poll: the new rows are those of transactions that had not begun then, or were still running.
CREATE OR REPLACE FUNCTION cho_pho_cache.poll(own_namespace text, own_definition text, seen pg_snapshot) RETURNS json
LANGUAGE plpgsql STABLE ${BY_INDEX} SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  present pg_snapshot := pg_current_snapshot();
  finished xid8[] := ARRAY(SELECT x FROM pg_snapshot_xip(seen) AS x WHERE pg_visible_in_snapshot(x, present));
BEGIN
  -- The library's first version has installed itself again, and its relays take the outbox for their own.
  IF to_regclass('cho_pho_cache.state') IS NOT NULL THEN RAISE undefined_function; END IF;
  RETURN (
    WITH pending AS (
      SELECT * FROM (
        SELECT * FROM cho_pho_cache.outbox
        WHERE transaction_id >= pg_snapshot_xmax(seen) AND transaction_id < pg_snapshot_xmax(present)
        UNION ALL SELECT * FROM cho_pho_cache.outbox WHERE transaction_id = ANY(finished)
      ) AS recent WHERE namespace IN ('', own_namespace)
      LIMIT ${MAX_OUTBOX_ROWS} + 1
    )
    SELECT json_build_object(
      'cursor', present::text, 'epoch', n.epoch || ' ' || f.epoch, 'feed', feed,
      'sameDatabase', f.fingerprint = health.fingerprint, 'fingerprint', health.fingerprint,
      'problem', problem, 'installed', installed,
      'changes', CASE WHEN (SELECT count(*) <= ${MAX_OUTBOX_ROWS} AND coalesce(sum(size), 0) <= ${MAX_TAGS} FROM pending) THEN (
        SELECT coalesce(json_agg(json_build_object('transactionId', transaction_id::text, 'id', id, 'tags', tags)), '[]')
        FROM pending
      ) END,
      'now', extract(epoch FROM clock_timestamp()) * 1000
    )
    FROM cho_pho_cache.health(own_definition)
    LEFT JOIN cho_pho_cache.namespaces n ON name = own_namespace
    LEFT JOIN cho_pho_cache.followers f ON (namespace, definition) = (own_namespace, own_definition)
  );
END $$;

-- Queues the tags once for each edge, so that a dead edge holds up no other. It leaves out the edges that only other
-- namespaces have named. Returns whether it queued anything.
CREATE OR REPLACE FUNCTION cho_pho_cache.queue_purge(
  stale text[], own_edges text[], own_namespace text DEFAULT NULL, delay interval DEFAULT '0'
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO cho_pho_cache.purge_queue (edge, tags, due_at)
  SELECT url, stale, now() + delay FROM (
    SELECT unnest(own_edges) UNION SELECT url FROM cho_pho_cache.edges WHERE seen_at > now() - interval '1 day'
      AND (SELECT bool_or(name = own_namespace) FROM cho_pho_cache.namespaces WHERE url = ANY(edges)) IS NOT false
  ) AS known (url) WHERE cardinality(stale) > 0;
  RETURN FOUND;
END $$;

-- The heartbeat. It has rows kept for this namespace from now on, and forgets those that have fallen far behind.
-- One that comes back has missed changes, so it gets a new epoch, and its edges are purged. Returns whether that has
-- left rules which nobody needs.
CREATE OR REPLACE FUNCTION cho_pho_cache.follow(own_namespace text, own_definition text, own_edges text[], own_fingerprint text)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('cho_pho_cache.followers'));
  INSERT INTO cho_pho_cache.namespaces (name) VALUES (own_namespace) ON CONFLICT (name) DO NOTHING;
  UPDATE cho_pho_cache.namespaces SET edges = ARRAY(SELECT DISTINCT unnest(edges || own_edges))
  WHERE name = own_namespace AND NOT edges @> own_edges;
  UPDATE cho_pho_cache.followers SET seen_at = now() WHERE (namespace, definition) = (own_namespace, own_definition);
  IF NOT FOUND THEN
    INSERT INTO cho_pho_cache.followers (namespace, definition, fingerprint) VALUES (own_namespace, own_definition, own_fingerprint);
    INSERT INTO cho_pho_cache.purge_queue (edge, tags, due_at) SELECT unnest(own_edges), '{${EVERYTHING}}', now() + ${AFTER_TRUST};
  END IF;

  DELETE FROM cho_pho_cache.followers WHERE seen_at < now() - interval '1 day';
  DELETE FROM cho_pho_cache.watches WHERE ends_at < now() - interval '1 day';
  DELETE FROM cho_pho_cache.namespaces n WHERE coalesce((
    SELECT CASE WHEN max(seen_at) < now() - ${FOLLOWER_LIFETIME}
      THEN EXISTS (SELECT FROM cho_pho_cache.outbox WHERE namespace = n.name OFFSET ${KEPT_FOR_THE_SILENT}) ELSE false END
    FROM cho_pho_cache.followers WHERE namespace = n.name HAVING count(*) > 0
  ), true);
  IF FOUND THEN
    DELETE FROM cho_pho_cache.outbox WHERE namespace <> '' AND namespace NOT IN (SELECT name FROM cho_pho_cache.namespaces);
  END IF;
  RETURN EXISTS (SELECT FROM cho_pho_cache.unused_rule_sets());
END $$;

-- Takes or renews a lease, unless another process holds it that has not gone. Returns the lease as it then is.
CREATE OR REPLACE FUNCTION cho_pho_cache.take_watch(wanted text, caller text, gone text, lease_ms float8)
RETURNS SETOF cho_pho_cache.watches LANGUAGE sql AS $$
  INSERT INTO cho_pho_cache.watches AS held VALUES (wanted, caller, now() + lease_ms * interval '1 ms')
  ON CONFLICT (name) DO UPDATE SET holder = caller, ends_at = excluded.ends_at
  WHERE held.holder IN (caller, gone) OR held.ends_at <= now();
  SELECT * FROM cho_pho_cache.watches WHERE name = wanted;
$$;

-- Rows may have changed unannounced, so the follower begins a new epoch, and the edges lose their pages. Of the
-- processes that try from the same epoch, one succeeds.
CREATE OR REPLACE FUNCTION cho_pho_cache.adopt_fingerprint(
  own_namespace text, own_definition text, own_edges text[], own_fingerprint text, from_epoch uuid
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE cho_pho_cache.followers SET epoch = DEFAULT, fingerprint = own_fingerprint
  WHERE (namespace, definition, epoch) = (own_namespace, own_definition, from_epoch);
  IF FOUND THEN PERFORM cho_pho_cache.queue_purge('{${EVERYTHING}}', own_edges, own_namespace, ${AFTER_TRUST}); END IF;
END $$;

-- Moves applied rows on to the purge queue, and to the other namespaces. A copy keeps its id, so a feed that already
-- has the change passes over it. It is one statement, so a process that freezes holds no lock.
CREATE OR REPLACE FUNCTION cho_pho_cache.retire(own_namespace text, transactions xid8[], ids uuid[], own_edges text[])
RETURNS boolean LANGUAGE plpgsql ${BY_INDEX} AS $$
DECLARE
  stale text[];
BEGIN
  WITH removed AS (
    -- Each row is looked up by itself. A join is planned for the usual, empty outbox, and compares all pairs in a burst.
    DELETE FROM cho_pho_cache.outbox WHERE ctid = ANY(ARRAY(
      SELECT found.ctid FROM unnest(transactions, ids) AS applied (transaction_id, id), LATERAL (
        SELECT ctid FROM cho_pho_cache.outbox
        WHERE (transaction_id, id) = (applied.transaction_id, applied.id) AND namespace IN ('', own_namespace) OFFSET 0
      ) AS found
    ))
    RETURNING *
  ),
  copied AS (
    INSERT INTO cho_pho_cache.outbox (id, tags, purge, size, namespace)
    SELECT id, tags, purge, size, name FROM removed JOIN cho_pho_cache.namespaces ON namespace = '' AND name <> own_namespace
  )
  SELECT array_agg(tag) INTO stale
  FROM (SELECT DISTINCT tag COLLATE "C" FROM removed, unnest(tags) AS tag WHERE purge OFFSET 0) AS found
  WHERE (own_edges <> '{}' OR EXISTS (SELECT FROM cho_pho_cache.edges))
    -- Every write announces derived tags, and a CDN limits purges. So it is spared those of a kind that no query has had.
    AND (NOT starts_with(tag, '${PREFIX}') OR regexp_replace(tag, '=[0-9a-f]*', '') IN (SELECT kind FROM cho_pho_cache.read_kinds));
  RETURN cho_pho_cache.queue_purge(stale, own_edges, own_namespace);
END $$;

-- Replaces a stretch of each backlog that has passed this share of the limits by one row that invalidates everything.
CREATE OR REPLACE FUNCTION cho_pho_cache.compact(share float8, floor xid8 DEFAULT '0') RETURNS void LANGUAGE plpgsql ${BY_INDEX} AS $$
DECLARE
  whose text;
BEGIN
  FOR whose IN
    SELECT namespace FROM cho_pho_cache.outbox WHERE transaction_id >= floor
    GROUP BY namespace HAVING count(*) > ${MAX_OUTBOX_ROWS} * share OR sum(size) > ${MAX_TAGS} * share
  LOOP
    DELETE FROM cho_pho_cache.outbox WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM cho_pho_cache.outbox WHERE transaction_id >= floor AND namespace = whose
      LIMIT ${MAX_OUTBOX_ROWS} * 2 FOR UPDATE SKIP LOCKED
    ));
    IF FOUND THEN INSERT INTO cho_pho_cache.outbox (tags, namespace) VALUES ('{${EVERYTHING}}', whose); END IF;
  END LOOP;
END $$;

-- A writer's turn at keeping the outbox short. It starts from the floor, so as not to read the same dead rows again.
CREATE OR REPLACE FUNCTION cho_pho_cache.trim_outbox() RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp ${BY_INDEX} AS $$
DECLARE
  running xid8 := pg_snapshot_xmin(pg_current_snapshot());
  floor xid8;
BEGIN
  IF pg_relation_size('cho_pho_cache.outbox') < ${SMALL_OUTBOX_BYTES} THEN RETURN; END IF;
  -- After a restore, the floor may be another server's.
  SELECT CASE WHEN last_value::text::xid8 > pg_current_xact_id() THEN '0' ELSE last_value::text::xid8 END
  INTO floor FROM cho_pho_cache.outbox_floor;
  floor := least(running, (SELECT transaction_id FROM cho_pho_cache.outbox WHERE transaction_id >= floor ORDER BY 1 LIMIT 1));
  PERFORM setval('cho_pho_cache.outbox_floor', floor::text::bigint);
  PERFORM cho_pho_cache.compact(1, floor);
EXCEPTION WHEN serialization_failure THEN
  -- A relay has taken some of the rows since this transaction's snapshot.
END $$;
`;
