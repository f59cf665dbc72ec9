import { EVERYTHING } from "../config.ts";

/**
 * The functions that write the queries of a trigger, from a table's columns and its rules. `triggers.ts` compiles the
 * rules. Each query reads the transition tables `changed_rows` and `old_rows`, and gives one row: the tags to purge,
 * the other tags, and whether to notify.
 */
export const TAG_QUERIES = `
-- A transition table holds null for a virtual generated column, so such a column is read by its expression.
CREATE OR REPLACE FUNCTION cho_pho_cache.columns_of(relation oid)
RETURNS TABLE (name text, expression text, may_be_large boolean, is_key boolean)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT attname::text,
    CASE WHEN attgenerated = 'v' THEN format('(%s)::%s', pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod)) END,
    attlen = -1 AND attgenerated <> 'v',
    EXISTS (SELECT FROM pg_constraint WHERE conrelid = relation AND contype = 'p' AND attnum = ANY(conkey))
  FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped ORDER BY attnum
$$;

CREATE OR REPLACE FUNCTION cho_pho_cache.virtual_columns(relation oid) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT coalesce(string_agg(name || ' ' || expression, ', '), '') FROM cho_pho_cache.columns_of(relation)
$$;

-- The rows of a transition table, with the rule's computed columns.
CREATE OR REPLACE FUNCTION cho_pho_cache.rows_sql(rule jsonb, relation oid, source text, extra text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format('SELECT changed.* %s FROM (SELECT %s %s FROM %s) AS changed', rule ->> 'computed',
    CASE WHEN count(expression) = 0 THEN '*' ELSE string_agg(concat(expression || ' AS ', quote_ident(name)), ', ') END,
    extra, source)
  FROM cho_pho_cache.columns_of(relation)
$$;

-- The columns whose change makes an update count. A table with no primary key is compared whole.
CREATE OR REPLACE FUNCTION cho_pho_cache.compared(rule jsonb, relation oid) RETURNS TABLE (name text, may_be_large boolean)
LANGUAGE sql STABLE AS $$
  WITH own AS (SELECT * FROM cho_pho_cache.columns_of(relation))
  SELECT name, coalesce(may_be_large, false) AND NOT rule -> 'inTags' ? name FROM (
    SELECT jsonb_array_elements_text((rule -> 'inTags') || coalesce(rule -> 'columns', '[]'))
    UNION SELECT name FROM own WHERE CASE
      WHEN rule ? 'columns' AND EXISTS (SELECT FROM own WHERE is_key) THEN is_key ELSE NOT rule -> 'ignore' ? name
    END
  ) AS wanted (name) LEFT JOIN own USING (name) ORDER BY name
$$;

-- Two queries that are parsed and never run, so they cost nothing. They fail unless the table has exactly these
-- columns. PostgreSQL parses a trigger's queries again when its table changes, so a new column cannot go unnoticed.
CREATE OR REPLACE FUNCTION cho_pho_cache.column_check(relation oid) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT format(
    'WITH cache_names AS (SELECT %s FROM changed_rows), cache_count AS (SELECT * FROM changed_rows UNION ALL SELECT %s) ',
    string_agg(format('changed_rows.%I', name), ', '), string_agg('NULL', ', '))
  FROM cho_pho_cache.columns_of(relation)
$$;

-- A value that is larger than a page is stored apart, in a TOAST table. If this transaction has written to none of
-- the table's, every such value is as it was, and need not be fetched to be compared.
CREATE OR REPLACE FUNCTION cho_pho_cache.large_values_unchanged(relation oid) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  -- An older snapshot might name a TOAST table that has since been replaced.
  RETURN current_setting('track_counts')::boolean AND current_setting('transaction_isolation') = 'read committed' AND (
    WITH RECURSIVE tree (member) AS (SELECT relation UNION ALL SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = member)
    SELECT sum(pg_stat_get_xact_tuples_inserted(toast) + pg_stat_get_xact_tuples_deleted(toast)) = 0
      -- The default of an added column is large without being stored apart.
      AND NOT bool_or(EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = member AND atthasmissing AND octet_length(attmissingval::text) > 1000
      ))
    FROM tree, LATERAL (SELECT reltoastrelid AS toast FROM pg_class WHERE oid = member) AS stored
  );
END $$;

-- For any number of rows. An update brings each row as it was (side -1) and as it is (side 1), at the same place in
-- the two transition tables, and a pair that is the same in the compared columns cancels out. They are compared as
-- text, because some types, such as json, have no equality. There is no join, so a plan that was made for two rows
-- suits thousands. "itself" is SQL for the table's oid.
CREATE OR REPLACE FUNCTION cho_pho_cache.any_rows_query(rules jsonb, relation oid, event text, itself text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  rule jsonb;
  source text;
  parts text[];
BEGIN
  FOR rule IN SELECT jsonb_array_elements(rules) LOOP
    IF event <> 'update' THEN
      source := format('(%s) AS changed', cho_pho_cache.rows_sql(rule, relation, 'changed_rows', ''));
    ELSE
      source := format('(%s UNION ALL %s) AS changed',
        cho_pho_cache.rows_sql(rule, relation, 'changed_rows', ', row_number() OVER () AS cache_row, 1 AS cache_side'),
        cho_pho_cache.rows_sql(rule, relation, 'old_rows', ', row_number() OVER () AS cache_row, -1 AS cache_side'));
      IF NOT (rule -> 'always')::boolean THEN
        SELECT format('%s GROUP BY cache_row %s HAVING sum(cache_side) <> 0', source, string_agg(format(
          CASE WHEN may_be_large THEN
            ', CASE WHEN pg_column_size(%1$I) > %2$s AND (SELECT cho_pho_cache.large_values_unchanged(%3$s))
               THEN ''large'' ELSE ''='' || %1$I::text END COLLATE "C"'
          ELSE ', %1$I::text COLLATE "C"' END,
          name, current_setting('block_size'), itself), ''))
        INTO source FROM cho_pho_cache.compared(rule, relation);
      END IF;
    END IF;
    parts := parts || format('SELECT unnest(ARRAY[%s]) COLLATE "C" AS tag, %s AS purge, %s AS notify, %s AS looks_up FROM %s',
      array_to_string(ARRAY(SELECT jsonb_array_elements_text(rule -> 'tags')), ', '),
      rule -> 'purge', rule -> 'notify', rule -> 'looksUp', source);
  END LOOP;
  -- Where another trigger deletes the rows, their parent may be gone from every snapshot, so nothing can name its tag.
  RETURN format(
    '%s SELECT array_agg(DISTINCT tag) FILTER (WHERE purge), array_agg(DISTINCT tag) FILTER (WHERE NOT purge), bool_or(notify)
     FROM (SELECT %s AS tag, purge, notify FROM (%s) AS named) AS found WHERE tag IS NOT NULL',
    CASE WHEN event = 'update' THEN cho_pho_cache.column_check(relation) END,
    CASE WHEN event = 'delete' THEN 'coalesce(tag, CASE WHEN looks_up AND pg_trigger_depth() > 1 THEN ''${EVERYTHING}'' END)' ELSE 'tag' END,
    array_to_string(parts, ' UNION ALL '));
END $$;

-- Whether an update may have changed a compared column of any row, so that one which has not costs little, however
-- large it is. A row within a row is compared as it is stored, so nothing is decompressed. The join is FULL so that it
-- cannot be planned as a nested loop. It takes no computed column.
CREATE OR REPLACE FUNCTION cho_pho_cache.any_change_query(rules jsonb, relation oid) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT format(
    '%1$s SELECT FROM (%2$s (%3$s) AS changed) AS present FULL JOIN (%2$s (%4$s) AS changed) AS past USING (cache_row)
     WHERE record_image_ne(present.compared, past.compared) IS NOT false',
    cho_pho_cache.column_check(relation),
    format('SELECT row_number() OVER () AS cache_row, ROW(ROW(%s)) AS compared FROM', string_agg(format(
      CASE WHEN may_be_large THEN
        'pg_column_size(%1$I),
         CASE WHEN pg_column_size(%1$I) > %2$s AND (SELECT cho_pho_cache.large_values_unchanged(TG_RELID)) THEN NULL ELSE %1$I END'
      ELSE '%1$I' END,
      name, current_setting('block_size')), ', ' ORDER BY name)),
    cho_pho_cache.rows_sql(NULL, relation, 'changed_rows', ''), cho_pho_cache.rows_sql(NULL, relation, 'old_rows', ''))
  FROM (SELECT DISTINCT c.* FROM jsonb_array_elements(rules) AS rule, cho_pho_cache.compared(rule, relation) AS c) AS wanted
$$;
`;
