import { CHANNEL } from "./trigger-functions.ts";

/** A writer takes its turn at keeping the outbox short about once in this many statements. It is a power of two. */
const STATEMENTS_A_TRIM = 1024;

/**
 * The functions that write a trigger's short path, for the commonest statement, which changes one row. That path is one
 * INSERT, with no subtransaction and no change of settings, which would each cost as much again. So it runs under the
 * writer's search path, and names the schema of every function, operator, type and collation.
 */
export const ONE_ROW = `
-- The names and types of a table's columns. It asks the parser, because an older snapshot would see older catalogues.
CREATE OR REPLACE FUNCTION cho_pho_cache.shape(relation regclass) RETURNS text LANGUAGE plpgsql IMMUTABLE
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  names json;
  types oid[];
BEGIN
  EXECUTE format('SELECT to_json(blank.*) FROM (SELECT (NULL::%s).*) AS blank', relation) INTO names;
  EXECUTE (SELECT format('SELECT ARRAY[%s]::oid[]', string_agg(format('pg_typeof((NULL::%s).%I)', relation, name), ', '))
    FROM json_object_keys(names) AS name) INTO types;
  RETURN md5(concat(names, types));
EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
  RETURN NULL;
END $$;

-- A condition that holds while the table has the columns that it has now. It costs a statement nothing: the planner
-- calls an IMMUTABLE function once, and plans again whenever a table that is named by a regclass constant changes.
CREATE OR REPLACE FUNCTION cho_pho_cache.same_shape(relation oid) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT format('pg_catalog.texteq(cho_pho_cache.shape(%L::pg_catalog.regclass), %L)', relation, cho_pho_cache.shape(relation))
$$;

-- Whether the rules need only columns that exist, and put in their tags only those whose text no setting can change.
CREATE OR REPLACE FUNCTION cho_pho_cache.suits_one_row(rules jsonb, relation oid) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT cho_pho_cache.virtual_columns(relation) = '' AND getdatabaseencoding() <> 'SQL_ASCII' AND NOT EXISTS (
    SELECT FROM jsonb_array_elements(rules) AS rule WHERE rule ->> 'computed' <> '' OR EXISTS (
      SELECT FROM cho_pho_cache.compared(rule, relation) WHERE NOT EXISTS (
        SELECT FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        WHERE attrelid = relation AND attname = name AND attnum > 0 AND (NOT rule -> 'inTags' ? name
          OR typcategory IN ('S', 'E', 'B') OR coalesce(nullif(typbasetype, 0), t.oid) = ANY('{int2,int4,int8,numeric,uuid}'::regtype[]))
      )
    )
  )
$$;

-- A rule's tags for the row, and about how many they are.
CREATE OR REPLACE FUNCTION cho_pho_cache.one_row_query(rule jsonb, relation oid, event text, is_simple text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format(
    CASE WHEN event = 'update' THEN
      'SELECT pg_catalog.array_remove(ARRAY[%1$s], NULL), %2$s FROM (SELECT %3$s FROM changed_rows) AS cache_present,
       (SELECT %3$s, * FROM old_rows) AS past WHERE %4$s AND %5$s LIMIT 1'
    ELSE 'SELECT pg_catalog.array_remove(ARRAY[%6$s], NULL), %7$s FROM changed_rows WHERE %4$s' END,
    string_agg(format('cache_present.cache_tag_%1$s, past.cache_tag_%1$s', n), ', '), 2 * count(*),
    string_agg(format('%s AS cache_tag_%s, ', tag, n), '') || (
      SELECT format('ROW(%s) AS cache_compared', string_agg(quote_ident(name), ', ')) FROM cho_pho_cache.compared(rule, relation)),
    is_simple,
    CASE WHEN (rule -> 'always')::boolean THEN 'true' ELSE 'pg_catalog.record_image_ne(cache_present.cache_compared, past.cache_compared)' END,
    string_agg(tag, ', '), count(*))
  FROM jsonb_array_elements_text(rule -> 'tags') WITH ORDINALITY AS tags (tag, n)
$$;

-- The PL/pgSQL that announces such a statement and returns. It lets any other go on to the long path.
CREATE OR REPLACE FUNCTION cho_pho_cache.one_row_code(rules jsonb, tracking jsonb, relation oid, event text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  source text := CASE event WHEN 'update' THEN 'old_rows' ELSE 'changed_rows' END;
  is_simple text := format('NOT EXISTS (SELECT FROM %s OFFSET 1)', source);
  announce text := 'INSERT INTO cho_pho_cache.outbox (tags, size, purge) SELECT *, %s FROM (%s) AS found; ';
  inserts text;
BEGIN
  rules := cho_pho_cache.rules_with(rules, jsonb_build_object('on', ARRAY[event]));
  IF NOT cho_pho_cache.suits_one_row(rules, relation) OR cho_pho_cache.shape(relation) IS NULL THEN RETURN ''; END IF;
  IF event = 'update' THEN
    -- The long path can compare a large value without fetching it. It also sees a row that a partition's trigger dropped.
    SELECT concat(is_simple,
      ' AND pg_catalog.int4le(greatest(0, ' || string_agg(format('pg_catalog.pg_column_size(past.%I)', name), ', ')
        || '), ' || current_setting('block_size') || ')',
      (SELECT ' AND EXISTS (SELECT FROM changed_rows)' FROM pg_class WHERE oid = relation AND relkind = 'p'))
    INTO is_simple FROM cho_pho_cache.columns_of(relation) WHERE may_be_large;
  END IF;
  SELECT concat(
    string_agg(format(announce, rule -> 'purge', cho_pho_cache.one_row_query(rule, relation, event, is_simple))
      || CASE WHEN (rule -> 'notify')::boolean THEN 'IF FOUND THEN NOTIFY ${CHANNEL}; END IF; ' ELSE '' END, ''),
    CASE WHEN tracking IS NOT NULL THEN format(announce, 'true', cho_pho_cache.derived_query(tracking, relation, event, false,
      format('changed_rows AS present%s WHERE %s LIMIT 1', CASE event WHEN 'update' THEN ', old_rows AS past' END, is_simple))) END)
  INTO inserts FROM jsonb_array_elements(rules) AS rule;
  RETURN format($code$
    IF pg_catalog.texteq(TG_OP, %L) AND pg_catalog.oideq(TG_RELID, %L) AND %s THEN
      %s
      IF NOT FOUND THEN
        PERFORM FROM %s AS past WHERE NOT (%s) LIMIT 1;
        FOUND := NOT FOUND;
      END IF;
      IF FOUND THEN
        IF pg_catalog.int4eq(pg_catalog.int4and(pg_catalog.pg_lsn_hash(pg_catalog.pg_current_wal_insert_lsn()), ${STATEMENTS_A_TRIM - 1}), 0)
        THEN PERFORM cho_pho_cache.trim_outbox(); END IF;
        RETURN NULL;
      END IF;
    END IF;$code$,
    upper(event), relation, cho_pho_cache.same_shape(relation), inserts, source, is_simple);
END $$;
`;
