import { AS_OWNER, BY_INDEX, TRACKED } from "./schema.ts";
import { MISFIT } from "./trigger-functions.ts";

/** Objects from this oid on were made by users. */
const FIRST_USER_OID = 16_384;

/** The functions that say whether the triggers can be trusted. An empty definition stands for all the rules. */
export const HEALTH_FUNCTIONS = `
-- Every trigger that should exist, and its state. A statement that names a partition fires only that partition's.
CREATE OR REPLACE FUNCTION cho_pho_cache.triggers_of(watched cho_pho_cache.tables)
RETURNS TABLE (member oid, name text, event text, function_name text, enabled text, version text) LANGUAGE sql STABLE AS $$
  WITH RECURSIVE tree (member) AS (
    SELECT oid FROM pg_class WHERE oid = watched.relation
    UNION ALL SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = member
  ),
  wanted AS (
    SELECT 'cho_pho_cache_' || event || suffix AS name, event, watched.function_name || suffix AS function_name
    FROM (VALUES ('insert', ''), ('update', ''), ('delete', ''), ('truncate', ''), ('update', '_past'), ('delete', '_past'))
      AS kind (event, suffix)
    WHERE suffix = '' OR watched.rules @> '[{"looksUp": true}]'
  )
  SELECT member, wanted.*, t.tgenabled::text, t.oid || ' ' || t.xmin::text
  FROM tree CROSS JOIN wanted LEFT JOIN LATERAL (
    SELECT oid, xmin, tgenabled FROM pg_trigger WHERE tgrelid = member AND tgname = name::name
      AND (SELECT proname FROM pg_proc WHERE oid = tgfoid) = function_name::name LIMIT 1
  ) AS t ON true
$$;

-- Changes with any DDL that can change what readers of these tables see, since DDL fires no trigger. A row of a system
-- catalogue gets a new xmin whenever it is altered, even if it is then altered back.
CREATE OR REPLACE FUNCTION cho_pho_cache.schema_version(watched oid[]) RETURNS text
LANGUAGE plpgsql STABLE ${BY_INDEX} SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN (
    -- The tables, the views over them, and the composite types of their columns.
    WITH RECURSIVE seen (relation) AS (
      SELECT unnest(watched)
      UNION SELECT related FROM seen, LATERAL (
        SELECT (SELECT ev_class FROM pg_rewrite WHERE oid = objid AND
          (SELECT relkind = 'v' AND relpersistence <> 't' FROM pg_class WHERE oid = ev_class))
        FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = relation AND classid = 'pg_rewrite'::regclass
        UNION ALL
        SELECT (SELECT coalesce((SELECT e.typrelid FROM pg_type e WHERE e.oid = t.typelem), typrelid) FROM pg_type t WHERE oid = atttypid)
        FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND atttypid >= ${FIRST_USER_OID}
      ) AS found (related) WHERE related <> 0
    )
    SELECT concat_ws(' ',
      string_agg(concat_ws(' ', relation,
        (SELECT concat_ws(' ', xmin, relfilenode, relnamespace::regnamespace) FROM pg_class WHERE oid = relation),
        (SELECT sum(xmin::text::bigint) FROM pg_attribute WHERE attrelid = relation AND attnum > 0),
        (SELECT sum(xmin::text::bigint) FROM pg_policy WHERE polrelid = relation),
        (SELECT sum(xmin::text::bigint) FROM pg_rewrite WHERE ev_class = relation)), ' ' ORDER BY relation),
      (SELECT sum(xmin::text::bigint) FROM pg_enum WHERE oid >= ${FIRST_USER_OID}),
      -- PostgreSQL does not record what a function reads, so every one that a query can call counts.
      (SELECT sum(xmin::text::bigint) FROM pg_proc
       WHERE oid >= ${FIRST_USER_OID} AND prorettype <> 'trigger'::regtype AND prokind <> 'p'
         AND pronamespace NOT IN (to_regnamespace('cho_pho_cache'), pg_my_temp_schema()) AND NOT pg_is_other_temp_schema(pronamespace)))
    FROM seen
  );
END $$;

-- The fingerprint changes with whatever can change rows behind the triggers' back: a restore, a promotion, a trigger
-- that was off for a while, DDL, a partition that came or went. The problem says why there is no trust. A table that
-- was renamed is none, because it keeps its triggers, and nor is one that was dropped.
CREATE OR REPLACE FUNCTION cho_pho_cache.health(wanted text, OUT fingerprint text, OUT problem text, OUT installed boolean)
LANGUAGE plpgsql STABLE ${AS_OWNER} ${BY_INDEX} SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  sets text := (SELECT string_agg(id::text, ' ' ORDER BY id) FROM cho_pho_cache.rule_sets
    WHERE wanted IN (definition, '') AND definition <> '${TRACKED}');
BEGIN
  installed := sets IS NOT NULL;
  WITH watched AS MATERIALIZED (
    SELECT r.name, r.relation, t AS generated, (
      SELECT CASE
        WHEN other.oid <> r.relation AND (other.relkind IN ('r', 'p') OR own.oid IS NULL) THEN format('%s lacks its triggers', r.name)
        WHEN own.oid IS NULL THEN NULL
        WHEN t.relation IS NULL THEN format('%s lacks its triggers', r.relation)
        WHEN (SELECT true FROM pg_inherits WHERE inhrelid = own.oid LIMIT 1) THEN format('%s can be written through its parent', r.relation)
        WHEN t.virtual_columns <> CASE WHEN (SELECT true FROM pg_attribute WHERE attrelid = own.oid AND attgenerated = 'v' LIMIT 1)
          THEN cho_pho_cache.virtual_columns(own.oid) ELSE '' END THEN format('the virtual columns of %s have changed', r.relation)
      END
      FROM (SELECT) AS one LEFT JOIN pg_class own ON own.oid = r.relation LEFT JOIN pg_class other ON other.oid = to_regclass(r.name)
    ) AS fault
    FROM cho_pho_cache.rules r LEFT JOIN cho_pho_cache.tables t USING (relation)
    WHERE wanted IN (definition, '') OR definition = '${TRACKED}'
  )
  SELECT
    md5(concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), to_regclass('cho_pho_cache.followers')::oid, sets,
      string_agg(concat_ws(' ', to_regclass(watched.name)::oid, (generated).virtual_columns, version), ' '
        ORDER BY watched.name, member, t.name),
      cho_pho_cache.tracking_version(), cho_pho_cache.schema_version(array_agg(DISTINCT member)))),
    CASE
      WHEN pg_is_in_recovery() THEN 'the database is a standby'
      WHEN NOT installed THEN 'the triggers were made from another configuration'
      ELSE min(CASE
        WHEN fault IS NOT NULL OR member IS NULL THEN fault
        WHEN enabled IS NULL THEN format('%s lacks its triggers', member::regclass)
        WHEN enabled <> 'A' THEN format('the triggers of %s are not always enabled', member::regclass)
        WHEN event = 'insert' AND (SELECT true FROM pg_subscription_rel WHERE srrelid = member LIMIT 1)
          THEN format('%s is written by logical replication, which fires no statement trigger', member::regclass)
      END)
    END
  INTO fingerprint, problem
  FROM watched LEFT JOIN LATERAL cho_pho_cache.triggers_of(generated) AS t ON true;
END $$;

-- Why the rules cannot run on the table as it is now, or null. Ignoring a column that is gone does no harm, but it is
-- probably a mistake, so it counts if "strictly" says so.
CREATE OR REPLACE FUNCTION cho_pho_cache.misfit(given cho_pho_cache.rules, strictly boolean) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  source text := format('SELECT * FROM %s LIMIT 0', given.relation);
  ignored text := (
    SELECT string_agg(quote_ident(name), ', ')
    FROM jsonb_array_elements(given.rules) AS rule, jsonb_array_elements_text(rule -> 'ignore') AS name WHERE strictly
  );
  query text := cho_pho_cache.any_rows_query(given.rules, given.relation, 'update', '0');
BEGIN
  IF given.rules = '[]' OR NOT EXISTS (SELECT FROM pg_class WHERE oid = given.relation) THEN RETURN NULL; END IF;
  PERFORM set_config('search_path', cho_pho_cache.search_path_of(given.schemas), true);
  EXECUTE format('WITH changed_rows AS (%1$s), old_rows AS (%1$s), ignored AS (SELECT %2$s FROM changed_rows) SELECT FROM (%3$s) AS tags',
    source, ignored, query);
  RETURN NULL;
EXCEPTION WHEN ${MISFIT} THEN
  RETURN SQLERRM;
END $$;

-- What no longer matches the configuration. Caching goes on meanwhile, and nothing is stale.
CREATE OR REPLACE FUNCTION cho_pho_cache.mismatch(wanted text) RETURNS text LANGUAGE sql ${AS_OWNER} AS $$
  SELECT min(CASE
    WHEN to_regclass(name) IS DISTINCT FROM relation THEN format('the table %s does not exist', name)
    ELSE format('the rule for the table %s does not fit it: ', name) || cho_pho_cache.misfit(r, true)
  END)
  FROM cho_pho_cache.rules r WHERE wanted IN (definition, '') AND definition <> '${TRACKED}'
$$;
`;
