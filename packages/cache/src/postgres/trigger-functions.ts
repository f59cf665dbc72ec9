import { EVERYTHING } from "../config.ts";
import { MAX_ROWS_A_STATEMENT } from "./schema.ts";

export const CHANNEL = "cho_pho_cache";

/** The functions that turn rules into triggers, and changed rows into tags. `triggers.ts` compiles the rules. */
export const TRIGGER_FUNCTIONS = `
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
    SELECT count(*) INTO rows_changed FROM (SELECT FROM changed_rows LIMIT ${MAX_ROWS_A_STATEMENT} + 1) AS counted;
  END IF;
  IF rows_changed = 0 THEN RETURN NULL; END IF;

  FOR rule IN SELECT jsonb_array_elements(TG_ARGV[0]::jsonb) LOOP
    CONTINUE WHEN TG_OP <> 'TRUNCATE' AND NOT rule -> 'on' ? lower(TG_OP);
    tags := '{${EVERYTHING}}';
    IF rows_changed <= ${MAX_ROWS_A_STATEMENT} THEN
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
  IF notify THEN NOTIFY ${CHANNEL}; END IF;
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
`;
