import { EVERYTHING } from "../config.ts";

export const CHANNEL = "cho_pho_cache";

/** A statement that changes more rows than this invalidates everything, and is not compared row by row. */
const MAX_ROWS_A_STATEMENT = 50_000;

/** What a rule raises once its table has changed under it. */
export const MISFIT =
  "syntax_error_or_access_rule_violation OR data_exception OR cardinality_violation OR invalid_schema_name";

/** The functions that write each table's own trigger function. */
export const TRIGGER_FUNCTIONS = `
CREATE OR REPLACE FUNCTION cho_pho_cache.rules_with(rules jsonb, wanted jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
  SELECT jsonb_agg(rule) FROM jsonb_array_elements(rules) AS rule WHERE rule @> wanted
$$;

CREATE OR REPLACE FUNCTION cho_pho_cache.search_path_of(schemas text[]) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT string_agg(quote_ident(name), ', ') FROM unnest(schemas || 'pg_temp'::text) AS name
$$;

-- The PL/pgSQL that finds the tags of one kind of statement. Its queries are static, so a session plans them once.
-- If the columns have changed since, they fail, and the query is written anew for each statement. If a rule no longer
-- fits at all, everything is invalidated, because that must neither fail the app's write nor leave the cache stale.
CREATE OR REPLACE FUNCTION cho_pho_cache.event_code(rules jsonb, relation oid, event text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  results text := 'INTO cache_purged, cache_unpurged, cache_notify';
  everything text := format('cache_%s := ''{${EVERYTHING}}''; cache_notify := %s;',
    CASE WHEN rules @> '[{"purge": true}]' THEN 'purged' ELSE 'unpurged' END, (rules @> '[{"notify": true}]')::text);
  code text;
  static_code text;
BEGIN
  IF rules IS NULL THEN RETURN 'NULL;'; END IF;
  IF event = 'truncate' THEN RETURN everything; END IF;
  code := format('IF EXISTS (SELECT FROM changed_rows OFFSET ${MAX_ROWS_A_STATEMENT}) THEN %s ELSE %%s %s; END IF;', everything, results);
  static_code := format(code, cho_pho_cache.any_rows_query(rules, relation, event, 'TG_RELID'));
  IF event = 'update' AND rules = cho_pho_cache.rules_with(rules, '{"computed": "", "always": false}') THEN
    static_code := format('IF EXISTS (%s) THEN %s END IF;', cho_pho_cache.any_change_query(rules, relation), static_code);
  END IF;
  RETURN format($code$
    BEGIN
      %s
    EXCEPTION WHEN ${MISFIT} THEN
      BEGIN
        %s
      EXCEPTION WHEN ${MISFIT} THEN
        RAISE WARNING 'The cache rule for %% is out of date, so everything was invalidated: %%', TG_TABLE_NAME, SQLERRM;
        %s
      END;
    END;$code$,
    static_code,
    format(code, format('EXECUTE cho_pho_cache.any_rows_query(%L, TG_RELID, %L, TG_RELID::text)', rules, event)),
    everything);
END $$;

-- A table's trigger function. It fires once a statement, so COPY, MERGE and cascades are covered, and a large statement
-- costs two outbox rows at most. It runs as its owner, so that a role which may write the table needs no other grant.
-- Its long path sets what could change a tag's text or a query's meaning, and ends with an error that undoes that.
--
-- Rules that look up other rows get a second one. That is STABLE, and so sees the database as it was before the
-- statement, with the parents that a cascade has since deleted.
CREATE OR REPLACE FUNCTION cho_pho_cache.function_sql(
  name text, rules jsonb, relation oid, schemas text[], sees_past boolean, tracking jsonb
) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT format($create$
    CREATE OR REPLACE FUNCTION cho_pho_cache.%1$I() RETURNS trigger LANGUAGE plpgsql %2$s SECURITY DEFINER AS %3$L;
    REVOKE ALL ON FUNCTION cho_pho_cache.%1$I() FROM PUBLIC;$create$,
    name, CASE WHEN sees_past THEN 'STABLE' END,
    format($body$
      #variable_conflict use_column
      BEGIN
        %s
        DECLARE
          cache_purged pg_catalog.text[];
          cache_unpurged pg_catalog.text[];
          cache_notify boolean;
        BEGIN
          PERFORM pg_catalog.set_config('search_path', %L, true), pg_catalog.set_config('jit', 'off', true),
            pg_catalog.set_config('timezone', 'UTC', true), pg_catalog.set_config('datestyle', 'ISO', true),
            pg_catalog.set_config('extra_float_digits', '1', true), pg_catalog.set_config('bytea_output', 'hex', true);
          IF %s END IF;
          %s
          RAISE SQLSTATE 'CP001';
        EXCEPTION WHEN SQLSTATE 'CP001' THEN
          PERFORM cho_pho_cache.record(cache_purged, cache_unpurged, cache_notify);
        END;
        RETURN NULL;
      END$body$,
      string_agg(cho_pho_cache.one_row_code(rules, tracking, relation, event), '') FILTER (WHERE event <> 'truncate' AND NOT sees_past),
      cho_pho_cache.search_path_of(schemas),
      string_agg(format('TG_OP = %L THEN %s', upper(event), cho_pho_cache.event_code(
        CASE event WHEN 'truncate' THEN rules ELSE cho_pho_cache.rules_with(rules, jsonb_build_object('on', ARRAY[event])) END,
        relation, event)), ' ELSIF '),
      cho_pho_cache.tracking_code(tracking, relation)))
  FROM unnest('{update,insert,delete,truncate}'::text[]) AS event
$$;

-- Writes to the outbox. About once in 512 tags, it also sees that the outbox stays short with no app running.
CREATE OR REPLACE FUNCTION cho_pho_cache.record(purged text[], unpurged text[], notifies boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  total integer := cardinality(purged || unpurged);
BEGIN
  IF total > 0 THEN
    INSERT INTO cho_pho_cache.outbox (tags, purge, size)
    SELECT tags, purge, cardinality(tags) FROM (VALUES (purged, true), (unpurged, false)) AS found (tags, purge) WHERE tags <> '{}';
    IF notifies THEN NOTIFY ${CHANNEL}; END IF;
    IF pg_lsn_hash(pg_current_wal_insert_lsn()) & 511 < total THEN PERFORM cho_pho_cache.trim_outbox(); END IF;
  END IF;
END $$;
`;
