import { AS_OWNER } from "./schema.ts";

/** `explain` knows the texts of about this many queries. */
const MAX_QUERIES = 5000;

/** The functions by which `track/` asks PostgreSQL what a query reads. */
export const TRACKED_QUERIES = `
-- The types of a query's parameters. "given" has the oids that the driver names, and 0 for the others.
CREATE OR REPLACE FUNCTION cho_pho_cache.parameter_types(query text, given oid[], path text) RETURNS text[]
LANGUAGE plpgsql SET search_path = pg_catalog AS $$
DECLARE
  own text := 'cho_pho_cache_' || md5(gen_random_uuid()::text);
  types text[];
BEGIN
  PERFORM set_config('search_path', path, true);
  EXECUTE format('PREPARE %I %s AS %s', own,
    (SELECT '(' || string_agg(CASE type WHEN 0 THEN 'unknown' ELSE type::regtype::text END, ', ') || ')' FROM unnest(given) AS type), query);
  SELECT parameter_types::text[] INTO types FROM pg_prepared_statements WHERE name = own;
  EXECUTE format('DEALLOCATE %I', own);
  RETURN types;
END $$;

-- The parse tree of some statements. PostgreSQL gives one out only for a function's body, so this makes a temporary
-- function, and rolls that back.
CREATE OR REPLACE FUNCTION cho_pho_cache.parse(statements text, path text) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog AS $$
DECLARE
  tree text;
BEGIN
  PERFORM set_config('search_path', path, true);
  EXECUTE format('CREATE FUNCTION pg_temp.cho_pho_cache_query(text[]) RETURNS void BEGIN ATOMIC %s; END', statements);
  SELECT prosqlbody INTO tree FROM pg_proc WHERE proname = 'cho_pho_cache_query' AND pronamespace = pg_my_temp_schema();
  RAISE SQLSTATE 'CP001';
EXCEPTION WHEN SQLSTATE 'CP001' THEN
  RETURN tree;
END $$;

-- It has the shape of Catalog, in track/analysis/catalog.ts.
CREATE OR REPLACE FUNCTION cho_pho_cache.catalog() RETURNS json LANGUAGE sql STABLE ${AS_OWNER} SET jit = off AS $$
  SELECT json_build_object(
    'secret', (SELECT secret FROM cho_pho_cache.tracking),
    'looseCollations', ARRAY(SELECT oid FROM pg_collation WHERE NOT collisdeterministic),
    'relations', (
      SELECT coalesce(json_object_agg(c.oid, json_build_object(
        'name', relname, 'sqlName', c.oid::regclass, 'kind', relkind,
        'label', t.tracking -> 'label', 'obstacle', cho_pho_cache.obstacle(c),
        'root', (
          WITH RECURSIVE line (member, height) AS (
            SELECT c.oid, 0 UNION ALL SELECT inhparent, height + 1 FROM line JOIN pg_inherits ON inhrelid = member
          )
          SELECT member FROM line ORDER BY height DESC LIMIT 1
        ),
        'columns', (
          SELECT coalesce(json_object_agg(attnum, json_build_object(
            'name', attname, 'label', cho_pho_cache.label(attname), 'keyType', key_type, 'isVirtual', attgenerated = 'v',
            'keyRank', CASE WHEN key_type IS NOT NULL THEN t.tracking -> 'keys' -> attname::text END
          )), '{}')
          FROM pg_attribute a, cho_pho_cache.key_type(a) WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            AND relkind IN ('r', 'p') AND NOT relispartition
        ),
        'definition', (SELECT ev_action::text FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '1' AND relkind = 'v'),
        'policies', CASE WHEN relrowsecurity THEN ARRAY(SELECT polqual::text FROM pg_policy WHERE polrelid = c.oid AND polqual IS NOT NULL) END
      )), '{}')
      FROM pg_class c LEFT JOIN cho_pho_cache.tables t ON t.relation = c.oid
      WHERE c.oid >= 16384 AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND relpersistence <> 't'
        AND relnamespace <> 'cho_pho_cache'::regnamespace
    ),
    'routines', (
      SELECT json_object_agg(p.oid, json_build_object(
        'name', proname, 'language', lanname, 'volatility', provolatile, 'isBuiltIn', p.oid < 16384,
        'isImplicit', source IS NOT NULL AND provolatile <> 'i'
          AND (p.oid IN (SELECT oprcode FROM pg_operator) OR p.oid IN (SELECT castfunc FROM pg_cast)),
        'source', source
      ))
      FROM pg_proc p JOIN pg_language l ON l.oid = prolang, LATERAL (
        SELECT CASE
          WHEN p.oid < 16384 THEN NULL
          WHEN prokind = 'a' THEN (
            SELECT string_agg(part || '()', ' ') FROM pg_aggregate,
              unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn, aggminvtransfn, aggmfinalfn]) AS part
            WHERE aggfnoid = p.oid AND part::oid <> 0)
          WHEN lanname NOT IN ('c', 'internal')
            THEN concat_ws(E';\\n', pg_get_expr(proargdefaults, 0), pg_get_function_sqlbody(p.oid), prosrc)
        END
      ) AS body (source)
      WHERE (provolatile <> 'i' OR source IS NOT NULL) AND prorettype <> 'trigger'::regtype AND prokind <> 'p'
        AND pronamespace <> 'cho_pho_cache'::regnamespace
    )
  )
$$;

-- Keeps a query's text for "explain", and the kinds of tag that it gives, which are its tags without their keys.
CREATE OR REPLACE FUNCTION cho_pho_cache.record_query(own_tag text, query text, own_notes text[], kinds text[]) RETURNS void
LANGUAGE plpgsql ${AS_OWNER} AS $$
BEGIN
  INSERT INTO cho_pho_cache.read_kinds SELECT unnest(kinds) ORDER BY 1 ON CONFLICT DO NOTHING;
  INSERT INTO cho_pho_cache.queries VALUES (own_tag, left(query, 4000), own_notes)
  ON CONFLICT (tag) DO UPDATE SET notes = excluded.notes, seen_at = now();
  IF random() < 0.01 THEN
    DELETE FROM cho_pho_cache.queries
    WHERE tag IN (SELECT tag FROM cho_pho_cache.queries ORDER BY seen_at DESC OFFSET ${MAX_QUERIES});
  END IF;
END $$;

-- The end of the write-ahead log. It writes something itself, so that the commit sends replicas the log up to there.
CREATE OR REPLACE FUNCTION cho_pho_cache.mark_log() RETURNS numeric LANGUAGE plpgsql ${AS_OWNER} AS $$
DECLARE
  lsn numeric := pg_current_wal_insert_lsn() - '0/0';
BEGIN
  PERFORM pg_current_xact_id(), setval('cho_pho_cache.log_marks', 1), set_config('synchronous_commit', 'local', true);
  RETURN lsn;
END $$;
`;
