-- What "cho-pho-cache sql" printed at commit db09ff7. Databases that it set up must upgrade, so never edit it.

CREATE SCHEMA IF NOT EXISTS cho_pho_cache;

-- The tags that have changed and may still be cached. Triggers write them in the transaction that makes the change.
CREATE TABLE IF NOT EXISTS cho_pho_cache.outbox (
  transaction_id xid8 DEFAULT pg_current_xact_id(),
  id uuid DEFAULT gen_random_uuid(),
  tags text[] NOT NULL,
  purge boolean NOT NULL DEFAULT true,
  size integer GENERATED ALWAYS AS (cardinality(tags)) STORED,
  PRIMARY KEY (transaction_id, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = false);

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
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = false);
CREATE INDEX IF NOT EXISTS purge_queue_by_due ON cho_pho_cache.purge_queue (edge, due_at);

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

-- The query for the tags that one rule gives to a set of rows. An update brings each row as it was (side -1) and as it
-- is (side 1), and rows that are the same in the compared columns cancel out. Columns are looked up on every call, so
-- a new one counts at once. They are compared as text, because some types, such as json, have no equality.
CREATE OR REPLACE FUNCTION cho_pho_cache.tag_query(rule jsonb, relation oid, source text, compare boolean) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  compared text := '';
  key smallint[];
BEGIN
  IF compare THEN
    -- Without the key, two rows that swap their values would cancel out. A table that has none is compared whole.
    IF rule ? 'columns' THEN SELECT conkey INTO key FROM pg_constraint WHERE conrelid = relation AND contype = 'p'; END IF;
    SELECT concat(rule ->> 'columns', string_agg(format(', %I::text COLLATE "C"', attname), '')) INTO compared
    FROM pg_attribute
    WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
      AND coalesce(attnum = ANY(key), NOT rule -> 'ignore' ? attname);
  END IF;
  RETURN format(
    'SELECT array_agg(DISTINCT tag) FROM (
       SELECT unnest(ARRAY[%s]) COLLATE "C" AS tag FROM (SELECT changed.* %s FROM (%s) AS changed) AS both_sides
       GROUP BY %s %s HAVING %s
     ) AS named WHERE tag IS NOT NULL',
    rule ->> 'tags', rule ->> 'computed', source, rule ->> 'inTags', compared,
    CASE WHEN compare THEN 'sum(cache_side) <> 0' ELSE 'true' END);
END $$;

-- Fires once a statement, so COPY, MERGE and cascades are covered, and a large statement costs a few outbox rows.
-- It runs as its owner, so that a role which may write the table needs no other grant.
CREATE OR REPLACE FUNCTION cho_pho_cache.announce() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET timezone = 'UTC' SET datestyle = 'ISO' SET extra_float_digits = 1 SET bytea_output = 'hex' SET jit = off AS $$
DECLARE
  source text := 'SELECT 1 AS cache_side, * FROM changed_rows';
  rows_changed integer;
  rule jsonb;
  tags text[];
  purged text[];
  unpurged text[];
  notify boolean := false;
BEGIN
  IF TG_OP = 'UPDATE' THEN source := source || ' UNION ALL SELECT -1, * FROM old_rows'; END IF;
  IF TG_OP <> 'TRUNCATE' THEN
    SELECT count(*) INTO rows_changed FROM (SELECT FROM changed_rows LIMIT 50000 + 1) AS counted;
  END IF;
  IF rows_changed = 0 THEN RETURN NULL; END IF;

  FOR rule IN SELECT jsonb_array_elements(TG_ARGV[0]::jsonb) LOOP
    CONTINUE WHEN TG_OP <> 'TRUNCATE' AND NOT rule -> 'on' ? lower(TG_OP);
    tags := '{*}';
    IF rows_changed <= 50000 THEN
      BEGIN
        EXECUTE cho_pho_cache.tag_query(rule, TG_RELID, source, TG_OP = 'UPDATE' AND NOT (rule -> 'always')::boolean)
        INTO tags;
      EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
        -- A renamed column must neither fail the app's writes nor leave the cache stale.
        RAISE WARNING 'The cache rule for % is out of date, so everything was invalidated: %', TG_TABLE_NAME, SQLERRM;
      END;
    END IF;
    CONTINUE WHEN tags IS NULL;
    IF (rule -> 'purge')::boolean THEN purged := purged || tags; ELSE unpurged := unpurged || tags; END IF;
    notify := notify OR (rule -> 'notify')::boolean;
  END LOOP;

  INSERT INTO cho_pho_cache.outbox (tags, purge)
  SELECT * FROM (VALUES (purged, true), (unpurged, false)) AS change (stale, purge) WHERE stale IS NOT NULL;
  IF notify THEN NOTIFY cho_pho_cache; END IF;
  RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION cho_pho_cache.announce() FROM PUBLIC;

-- Makes the triggers that are missing or off, or else all of them. ALWAYS keeps them firing under
-- session_replication_role = replica.
CREATE OR REPLACE FUNCTION cho_pho_cache.attach(all_of_them boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  wanted record;
BEGIN
  FOR wanted IN SELECT * FROM cho_pho_cache.triggers WHERE all_of_them OR enabled IS DISTINCT FROM 'A' LOOP
    EXECUTE format(
      'CREATE OR REPLACE TRIGGER %1$I AFTER %2$s ON %3$s %4$s EXECUTE FUNCTION cho_pho_cache.announce(%5$L);
       ALTER TABLE ONLY %3$s ENABLE ALWAYS TRIGGER %1$I',
      'cho_pho_cache_' || wanted.event, wanted.event, wanted.relation::regclass,
      CASE wanted.event
        WHEN 'insert' THEN 'REFERENCING NEW TABLE AS changed_rows'
        WHEN 'delete' THEN 'REFERENCING OLD TABLE AS changed_rows'
        WHEN 'update' THEN 'REFERENCING NEW TABLE AS changed_rows OLD TABLE AS old_rows'
      END,
      wanted.rules);
  END LOOP;
END $$;

-- Checks the rules against the tables, records them, and brings the triggers in line.
CREATE OR REPLACE FUNCTION cho_pho_cache.configure(new_definition text, given jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  watched jsonb := '{}';
  entry record;
  rule jsonb;
BEGIN
  -- With pg_temp last, no caller can put a temporary table in the way of a computed column's query.
  EXECUTE format('ALTER FUNCTION cho_pho_cache.announce() SET search_path = %s',
    (SELECT string_agg(quote_ident(name), ', ') FROM unnest(current_schemas(false) || 'pg_temp'::name) AS name));

  FOR entry IN
    SELECT key, value, c.oid, relkind, format('%s.%I', relnamespace::regnamespace, coalesce(relname, '')) AS name
    FROM jsonb_each(given) LEFT JOIN pg_class c ON c.oid = to_regclass(key)
  LOOP
    IF entry.oid IS NULL THEN RAISE 'The table % does not exist', entry.key; END IF;
    IF entry.relkind NOT IN ('r', 'p') THEN RAISE '% is not a table. Name the tables that it reads', entry.key; END IF;
    IF EXISTS (SELECT FROM pg_inherits WHERE inhrelid = entry.oid) THEN
      RAISE '% can be written through its parent. Name the parent', entry.key;
    END IF;
    FOR rule IN SELECT jsonb_array_elements(entry.value) LOOP
      BEGIN
        EXECUTE cho_pho_cache.tag_query(rule, entry.oid, format('SELECT 1 AS cache_side, * FROM %s LIMIT 0', entry.name), true);
        EXECUTE format('SELECT %s FROM %s LIMIT 0',
          (SELECT string_agg(quote_ident(name), ', ') FROM jsonb_array_elements_text(rule -> 'ignore') AS name), entry.name);
      EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
        RAISE 'The rule for the table % does not fit it: %', entry.key, SQLERRM;
      END;
    END LOOP;
    watched := watched || jsonb_build_object(entry.name, coalesce(watched -> entry.name, '[]') || entry.value);
  END LOOP;

  UPDATE cho_pho_cache.state SET tables = watched, definition = new_definition
  WHERE (tables, definition) <> (watched, new_definition);
  PERFORM cho_pho_cache.attach(FOUND);
  FOR entry IN
    SELECT tgname, tgrelid::regclass AS name FROM pg_trigger
    WHERE tgfoid = 'cho_pho_cache.announce'::regproc AND tgrelid NOT IN (SELECT relation FROM cho_pho_cache.triggers)
  LOOP
    EXECUTE format('DROP TRIGGER %I ON %s', entry.tgname, entry.name);
  END LOOP;
END $$;

-- The fingerprint changes with whatever can change rows behind the triggers' back: a restore, a promotion, a trigger
-- that was off for a while, a rewritten table, a partition that came or went. The problem says why there is no trust.
CREATE OR REPLACE FUNCTION cho_pho_cache.health(OUT fingerprint text, OUT problem text, OUT repairable boolean)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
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
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  present pg_snapshot := pg_current_snapshot();
  finished xid8[] := ARRAY(SELECT x FROM pg_snapshot_xip(seen) AS x WHERE pg_visible_in_snapshot(x, present));
BEGIN
  RETURN (
    WITH pending AS (
      SELECT * FROM cho_pho_cache.outbox
      WHERE transaction_id >= pg_snapshot_xmax(seen) AND transaction_id < pg_snapshot_xmax(present)
      UNION ALL SELECT * FROM cho_pho_cache.outbox WHERE transaction_id = ANY(finished)
      LIMIT 20000 + 1
    )
    SELECT json_build_object(
      'cursor', present::text, 'epoch', epoch, 'feed', feed, 'definition', definition,
      'sameDatabase', state.fingerprint = health.fingerprint, 'fingerprint', health.fingerprint,
      'problem', problem, 'repairable', repairable,
      'changes', CASE WHEN (SELECT count(*) <= 20000 AND coalesce(sum(size), 0) <= 150000 FROM pending) THEN (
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
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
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
  WHERE ctid = ANY(ARRAY(SELECT ctid FROM cho_pho_cache.outbox LIMIT 20000 * 2 FOR UPDATE SKIP LOCKED));
  IF FOUND THEN INSERT INTO cho_pho_cache.outbox (tags) VALUES ('{*}'); END IF;
END $$;

SELECT cho_pho_cache.configure('44bc05c9ca43c87a', E'{
  "\\"posts\\"": [
    {
      "tags": "E''post:'' || \\"id\\"::text COLLATE \\"C\\"",
      "inTags": "(), \\"id\\"::text COLLATE \\"C\\"",
      "ignore": [
        "views"
      ],
      "computed": "",
      "on": [
        "insert",
        "update",
        "delete"
      ],
      "always": false,
      "purge": true,
      "notify": false
    }
  ]
}');
