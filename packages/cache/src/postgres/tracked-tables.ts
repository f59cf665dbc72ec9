import { AS_OWNER, TRACKED } from "./schema.ts";

/** The functions that decide which tables announce derived tags, and by which names and keys. */
export const TRACKED_TABLES = `
-- A name as it is in tags. Two that come out the same only invalidate each other's readers.
CREATE OR REPLACE FUNCTION cho_pho_cache.label(name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT regexp_replace(name COLLATE "C", '[^A-Za-z0-9_.]', '_', 'g')
$$;

-- Null for a type whose equal values may differ as text, such as numeric and citext.
CREATE OR REPLACE FUNCTION cho_pho_cache.key_type(attribute pg_attribute) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN attribute.attgenerated = 'v' OR (SELECT NOT collisdeterministic FROM pg_collation WHERE oid = attribute.attcollation) THEN NULL
    WHEN base IN ('int2', 'int4', 'int8') THEN 'integer'
    WHEN base IN ('text', 'varchar') OR typtype = 'e' THEN 'text'
    WHEN base = 'uuid'::regtype THEN 'uuid'
  END
  FROM pg_type, CAST(coalesce(nullif(typbasetype, 0), oid) AS regtype) AS base WHERE oid = attribute.atttypid
$$;

-- A table's name in tags, and its keys with their ranks. A key is a column that has an index or refers to another table.
CREATE OR REPLACE FUNCTION cho_pho_cache.tracking_of(relation oid) RETURNS jsonb LANGUAGE sql STABLE AS $$
  SELECT jsonb_build_object(
    'label', cho_pho_cache.label(concat(nullif(relnamespace::regnamespace::text, 'public') || '.', relname)),
    'keys', (
      SELECT coalesce(jsonb_object_agg(attname, rank), '{}') FROM pg_attribute a, LATERAL (
        SELECT CASE WHEN indisunique AND indnkeyatts = 1 AND indkey[0] = attnum AND indpred IS NULL THEN 0 ELSE 2 END
        FROM pg_index WHERE indrelid = relation AND attnum = ANY(indkey)
        UNION SELECT 1 FROM pg_constraint WHERE conrelid = relation AND contype = 'f' AND attnum = ANY(conkey)
        ORDER BY 1 LIMIT 1
      ) AS found (rank)
      WHERE attrelid = relation AND attnum > 0 AND cho_pho_cache.key_type(a) IS NOT NULL
    ))
  FROM pg_class WHERE oid = relation
$$;

-- Why the relation cannot be given these triggers, to follow its name in a sentence. Null if it can.
CREATE OR REPLACE FUNCTION cho_pho_cache.obstacle(relation pg_class) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN relation.relkind = 'm' THEN 'is a materialized view, which no trigger can follow'
    WHEN relation.relkind = 'f' THEN 'is a foreign table, which no trigger can follow'
    WHEN relation.relkind = 'S' THEN 'is a sequence, which no trigger can follow'
    WHEN relation.relkind NOT IN ('r', 'p') THEN 'is not a table'
    WHEN relation.relpersistence = 't' THEN 'is temporary'
    WHEN relation.relnamespace::regnamespace::text ~ '^(pg_.*|information_schema|cho_pho_cache)$' THEN 'is not the app''s'
    WHEN format('%s.%I', relation.relnamespace::regnamespace, relation.relname) IN (SELECT name FROM cho_pho_cache.exclusions)
      THEN 'is excluded in cache.config'
    WHEN NOT pg_has_role(relation.relowner, 'USAGE') THEN 'belongs to another role than the one that ran the install'
    WHEN EXISTS (SELECT FROM pg_inherits WHERE inhrelid = relation.oid) THEN 'can be written through its parent'
    ELSE (
      WITH RECURSIVE tree (member) AS (SELECT relation.oid UNION ALL SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = member)
      SELECT min(CASE
        WHEN relkind = 'f' THEN 'has a foreign partition, which no trigger can follow'
        WHEN EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = member) THEN 'is written by logical replication'
        WHEN EXISTS (SELECT FROM pg_inherits WHERE inhrelid = member AND inhseqno > 1) THEN 'shares a child with another table'
      END) FROM tree JOIN pg_class ON oid = member
    )
  END
$$;

-- Records which tables are tracked: those that were and still can be, under their present names, and these.
CREATE OR REPLACE FUNCTION cho_pho_cache.list_tracked(added oid[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  wanted jsonb := (
    SELECT coalesce(jsonb_object_agg(format('%s.%I', relnamespace::regnamespace, relname), oid), '{}') FROM pg_class c
    WHERE oid = ANY(added || ARRAY(SELECT relation::oid FROM cho_pho_cache.rules WHERE definition = '${TRACKED}'))
      AND cho_pho_cache.obstacle(c) IS NULL
  );
BEGIN
  DELETE FROM cho_pho_cache.rules WHERE definition = '${TRACKED}' AND (wanted ->> name)::oid IS DISTINCT FROM relation;
  IF wanted = '{}' THEN RETURN; END IF;
  INSERT INTO cho_pho_cache.rule_sets (definition, apps) VALUES ('${TRACKED}', '{(any)}') ON CONFLICT DO NOTHING;
  INSERT INTO cho_pho_cache.rules SELECT '${TRACKED}', key, value::oid, '{}', '[]' FROM jsonb_each_text(wanted) ON CONFLICT DO NOTHING;
  INSERT INTO cho_pho_cache.tables (relation) SELECT value::oid FROM jsonb_each_text(wanted) ON CONFLICT DO NOTHING;
END $$;

-- The tables that an install with no rules would add. An extension's own are left until a query reads them.
CREATE OR REPLACE FUNCTION cho_pho_cache.untracked() RETURNS oid[] LANGUAGE sql STABLE ${AS_OWNER} AS $$
  SELECT ARRAY(
    SELECT oid FROM pg_class c WHERE relkind IN ('r', 'p') AND cho_pho_cache.obstacle(c) IS NULL
      AND oid NOT IN (SELECT relation FROM cho_pho_cache.rules WHERE definition = '${TRACKED}')
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
  )
$$;

-- Replaces an app's exclusions.
CREATE OR REPLACE FUNCTION cho_pho_cache.exclude(own_app text, given text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  missing text := (SELECT min(name) FROM unnest(given) AS name WHERE to_regclass(name) IS NULL);
  names text[] := ARRAY(
    SELECT format('%s.%I', relnamespace::regnamespace, relname) FROM pg_class
    WHERE oid IN (SELECT to_regclass(name) FROM unnest(given) AS name)
  );
BEGIN
  IF missing IS NOT NULL THEN RAISE 'The excluded table % does not exist', missing; END IF;
  -- A role that may change nothing can still run an install that has nothing to do.
  IF (SELECT names <@ coalesce(array_agg(name), '{}') AND names @> coalesce(array_agg(name), '{}')
    FROM cho_pho_cache.exclusions WHERE app = own_app) THEN RETURN; END IF;
  DELETE FROM cho_pho_cache.exclusions WHERE app = own_app;
  INSERT INTO cho_pho_cache.exclusions SELECT own_app, unnest(names);
END $$;

-- What a running app calls when a tracked query reads a table that has no such triggers yet.
CREATE OR REPLACE FUNCTION cho_pho_cache.watch(added oid[]) RETURNS boolean LANGUAGE plpgsql ${AS_OWNER} AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('cho_pho_cache')), cho_pho_cache.list_tracked(added);
  RETURN cho_pho_cache.attach_all(false);
END $$;

-- Changes with what decides the keys of the tracked tables, and with any view, since one may read no table at all.
CREATE OR REPLACE FUNCTION cho_pho_cache.tracking_version() RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT string_agg(concat_ws(' ', tracking,
      ARRAY(SELECT indkey::text FROM pg_index WHERE indrelid = relation ORDER BY 1),
      ARRAY(SELECT conkey::text FROM pg_constraint WHERE conrelid = relation AND contype = 'f' ORDER BY 1)
    ), ' ' ORDER BY relation) || (SELECT secret FROM cho_pho_cache.tracking) || (
      SELECT coalesce(sum(xmin::text::bigint), 0) FROM pg_rewrite
      WHERE oid >= 16384 AND (SELECT relkind = 'v' AND relpersistence <> 't' FROM pg_class WHERE oid = ev_class)
    )
    FROM cho_pho_cache.tables WHERE tracking IS NOT NULL
  );
END $$;
`;
