import { KEY_HASH_LENGTH, PREFIX } from "../track/tags.ts";
import { MISFIT } from "./trigger-functions.ts";

/** A statement that changes more rows than this invalidates its table, and is not compared row by row. */
const MAX_ROWS_A_STATEMENT = 1000;

/**
 * The functions that make a table's triggers announce the tags in `track/tags.ts`, which need no rule. What has changed
 * in a row is written like " @/title @/body", and each "@" is then replaced by the table's name, and by each key.
 */
export const DERIVED_TAGS = `
-- These three are parsed when they are created, so no search path affects them, and the planner inlines them.
CREATE OR REPLACE FUNCTION cho_pho_cache.key_tags(changes text, prefix text, secret text, key text) RETURNS text STABLE
RETURN replace(' @' || changes, '@', prefix || left(md5(convert_to(secret || key, 'UTF8')), ${KEY_HASH_LENGTH}));

CREATE OR REPLACE FUNCTION cho_pho_cache.key_tags(changes text, prefix text, secret text, present text, past text) RETURNS text STABLE
RETURN coalesce(cho_pho_cache.key_tags(CASE WHEN present = past THEN changes ELSE ' @/+' END, prefix, secret, present), '')
  || coalesce(cho_pho_cache.key_tags(' @/+', prefix, secret, nullif(past, present)), '');

CREATE OR REPLACE FUNCTION cho_pho_cache.row_tags(changes text, name text, key_tags text[]) RETURNS text[] STABLE
RETURN string_to_array(replace('@' || changes, '@', name) || array_to_string(key_tags, ''), ' ');

-- SQL for what has changed between the rows "past" and "present". Where equal values may look different, as with
-- numeric, or there is no equality, as with json, the stored bytes are compared.
CREATE OR REPLACE FUNCTION cho_pho_cache.changes_sql(relation oid, spares_large boolean) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT format('pg_catalog.array_to_string(ARRAY[%s]::pg_catalog.text[], '''')', string_agg(format(
    concat('CASE ',
      CASE WHEN spares_large AND attlen = -1 THEN 'WHEN pg_column_size(past.%1$I) > %3$s AND pg_column_size(present.%1$I) > %3$s
        AND (SELECT cho_pho_cache.large_values_unchanged(TG_RELID)) THEN NULL ' END,
      CASE WHEN atttypid = ANY('{bool,int2,int4,int8,uuid,date,timestamp,timestamptz,text,varchar}'::regtype[])
        THEN 'WHEN present.%1$I OPERATOR(pg_catalog.=) past.%1$I %4$s OR present.%1$I IS NULL AND past.%1$I IS NULL'
        ELSE 'WHEN pg_catalog.record_image_eq(ROW(present.%1$I), ROW(past.%1$I))' END,
      ' THEN NULL ELSE %2$L END'),
    attname, ' @/' || cho_pho_cache.label(attname), current_setting('block_size'),
    CASE WHEN attcollation <> 0 THEN 'COLLATE pg_catalog."C"' END), ', ' ORDER BY attnum))
  FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped AND attgenerated <> 'v'
$$;

-- The tags of each changed row, and about how many they are. "source" follows FROM, and gives "present" and, for an
-- update, "past". It ends with LIMIT or OFFSET, so that the planner works out the changes only once.
CREATE OR REPLACE FUNCTION cho_pho_cache.derived_query(tracking jsonb, relation oid, event text, spares_large boolean, source text)
RETURNS text LANGUAGE sql STABLE AS $$
  SELECT format(
    CASE WHEN event = 'update' THEN
      'SELECT cho_pho_cache.row_tags(changes, %1$L, ARRAY[%2$s]::pg_catalog.text[]) AS tags,
         pg_catalog.int4mul(pg_catalog.cardinality(pg_catalog.string_to_array(changes, '' '')), %3$s)
       FROM (SELECT %4$s AS changes %5$s FROM %6$s) AS compared WHERE pg_catalog.textne(changes, '''')'
    ELSE 'SELECT cho_pho_cache.row_tags('' @/+'', %1$L, ARRAY[%7$s]::pg_catalog.text[]) AS tags, %8$s FROM %6$s' END,
    name, string_agg(format('cho_pho_cache.key_tags(changes, %s, present_%s, past_%2$s)', constants, n), ', ') FILTER (WHERE n > 0),
    count(n) + 1, cho_pho_cache.changes_sql(relation, spares_large),
    string_agg(format(', present.%1$s AS present_%2$s, past.%1$s AS past_%2$s', as_text, n), '') FILTER (WHERE n > 0), source,
    string_agg(format('cho_pho_cache.key_tags('' @/+'', %s, present.%s)', constants, as_text), ', ') FILTER (WHERE n > 0),
    2 * count(n) + 2)
  FROM concat('${PREFIX}', tracking ->> 'label') AS name LEFT JOIN LATERAL (
    SELECT n, format('%I::pg_catalog.text COLLATE pg_catalog."C"', key) AS as_text,
      format('%L, %L', format('%s:%s=', name, cho_pho_cache.label(key)), secret) AS constants
    FROM jsonb_object_keys(tracking -> 'keys') WITH ORDINALITY AS keys (key, n), cho_pho_cache.tracking AS stored
  ) AS keys ON true GROUP BY name
$$;

-- The PL/pgSQL that adds a statement's tags to those of the rules. Once the columns have changed, and until the function
-- has been written anew, each statement invalidates the table. So does one in which a partition's trigger dropped a row.
CREATE OR REPLACE FUNCTION cho_pho_cache.tracking_code(tracking jsonb, relation oid) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT format($code$
    DECLARE
      cache_tags pg_catalog.text[] := %1$L;
    BEGIN
      IF TG_OP = 'TRUNCATE' OR %2$s IS NOT true THEN NULL;
      ELSIF TG_OP <> 'UPDATE' THEN
        IF NOT EXISTS (SELECT FROM changed_rows OFFSET ${MAX_ROWS_A_STATEMENT}) THEN
          SELECT array_agg(DISTINCT tag COLLATE "C") INTO cache_tags FROM (%3$s) AS found, unnest(tags) AS tag;
        END IF;
      ELSIF NOT EXISTS (SELECT FROM old_rows OFFSET ${MAX_ROWS_A_STATEMENT})
        AND (SELECT count(*) FROM old_rows) = (SELECT count(*) FROM changed_rows) THEN
        %4$s SELECT array_agg(DISTINCT tag COLLATE "C") INTO cache_tags FROM (%5$s) AS found, unnest(tags) AS tag;
      END IF;
      cache_purged := cache_purged || cache_tags;
    EXCEPTION WHEN ${MISFIT} THEN
      cache_purged := cache_purged || cache_tags;
    END;$code$,
    ARRAY['${PREFIX}' || (tracking ->> 'label') || '!'], cho_pho_cache.same_shape(relation),
    cho_pho_cache.derived_query(tracking, relation, 'insert', true, 'changed_rows AS present'),
    cho_pho_cache.column_check(relation),
    -- A full join is never a nested loop, so a plan that was made for two rows suits a thousand.
    cho_pho_cache.derived_query(tracking, relation, 'update', true,
      '(SELECT *, row_number() OVER () AS cache_row FROM changed_rows) AS present
       FULL JOIN (SELECT *, row_number() OVER () AS cache_row FROM old_rows) AS past USING (cache_row) OFFSET 0'))
  WHERE tracking IS NOT NULL
$$;
`;
