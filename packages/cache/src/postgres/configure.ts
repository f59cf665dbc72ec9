import { AS_OWNER, TRACKED } from "./schema.ts";

/** Writers queue behind a statement that waits for their table, so it gives up this soon, and is tried again. */
export const YIELD = "SET LOCAL lock_timeout = '100ms';";

/** How long after its last heartbeat a follower keeps its rules in force, and has any number of rows kept for it. */
export const FOLLOWER_LIFETIME = "interval '1 minute'";

const TAKE_TURNS = "PERFORM pg_advisory_xact_lock(hashtext('cho_pho_cache'));";

/** The functions that record rules, and bring the trigger functions and the triggers in line with them. */
export const CONFIGURE_FUNCTIONS = `
CREATE OR REPLACE FUNCTION cho_pho_cache.unused_rule_sets() RETURNS SETOF text LANGUAGE sql STABLE AS $$
  SELECT definition FROM cho_pho_cache.rule_sets s WHERE apps = '{}' AND NOT EXISTS (
    SELECT FROM cho_pho_cache.followers WHERE definition = s.definition AND seen_at > now() - ${FOLLOWER_LIFETIME}
  )
$$;

-- Waits for the transactions that have written the table under its old triggers. The first lock holds up no writer,
-- so it can wait for the second that autovacuum takes to give way.
CREATE OR REPLACE FUNCTION cho_pho_cache.lock_table(relation regclass) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  patience text := current_setting('lock_timeout');
BEGIN
  IF patience <> '0' THEN PERFORM set_config('lock_timeout', '2s', true); END IF;
  EXECUTE format('LOCK %s IN SHARE UPDATE EXCLUSIVE MODE', relation);
  PERFORM set_config('lock_timeout', patience, true);
  EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', relation);
END $$;

-- Gives a table the functions and triggers for the rules of every configuration. Returns whether it changed anything.
CREATE OR REPLACE FUNCTION cho_pho_cache.attach(watched cho_pho_cache.tables) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  was cho_pho_cache.tables := watched;
  schemas text[];
  source text;
  wanted record;
BEGIN
  SELECT coalesce(jsonb_agg(DISTINCT rule), '[]') INTO watched.rules
  FROM cho_pho_cache.rules, jsonb_array_elements(rules) AS rule WHERE relation = watched.relation;
  schemas := ARRAY(
    SELECT schema FROM cho_pho_cache.rules r, unnest(r.schemas) WITH ORDINALITY AS path (schema, place)
    WHERE relation = watched.relation GROUP BY schema ORDER BY min(place), schema
  );
  watched.virtual_columns := cho_pho_cache.virtual_columns(watched.relation);
  watched.tracking := (SELECT cho_pho_cache.tracking_of(relation) FROM cho_pho_cache.rules
    WHERE relation = watched.relation AND definition = '${TRACKED}');
  source := cho_pho_cache.function_sql(watched.function_name, nullif(watched.rules, '[]'), watched.relation, schemas, false, watched.tracking);
  IF watched.rules @> '[{"looksUp": true}]' THEN
    source := source || cho_pho_cache.function_sql(watched.function_name || '_past',
      cho_pho_cache.rules_with(watched.rules, '{"looksUp": true}'), watched.relation, schemas, true, NULL);
  ELSE
    source := source || format('DROP FUNCTION IF EXISTS cho_pho_cache.%I CASCADE', watched.function_name || '_past');
  END IF;
  watched.source_hash := md5(source);

  IF EXISTS (SELECT FROM cho_pho_cache.triggers_of(watched) WHERE enabled IS DISTINCT FROM 'A')
    OR EXISTS (SELECT jsonb_array_elements(watched.rules) EXCEPT SELECT jsonb_array_elements(was.rules))
    OR watched.virtual_columns <> was.virtual_columns OR watched.tracking IS DISTINCT FROM was.tracking
  THEN PERFORM cho_pho_cache.lock_table(watched.relation);
  ELSIF watched = was THEN RETURN false;
  END IF;

  EXECUTE source;
  UPDATE cho_pho_cache.tables
  SET (rules, virtual_columns, source_hash, tracking) = (watched.rules, watched.virtual_columns, watched.source_hash, watched.tracking)
  WHERE relation = watched.relation;
  -- ALWAYS keeps them firing under session_replication_role = replica.
  FOR wanted IN SELECT * FROM cho_pho_cache.triggers_of(watched) WHERE enabled IS DISTINCT FROM 'A' LOOP
    EXECUTE format(
      'CREATE OR REPLACE TRIGGER %1$I AFTER %2$s ON %3$s %4$s EXECUTE FUNCTION cho_pho_cache.%5$I();
       ALTER TABLE ONLY %3$s ENABLE ALWAYS TRIGGER %1$I',
      wanted.name, wanted.event, wanted.member::regclass,
      CASE wanted.event
        WHEN 'insert' THEN 'REFERENCING NEW TABLE AS changed_rows'
        WHEN 'delete' THEN 'REFERENCING OLD TABLE AS changed_rows'
        WHEN 'update' THEN 'REFERENCING NEW TABLE AS changed_rows OLD TABLE AS old_rows'
      END,
      wanted.function_name);
  END LOOP;
  RETURN true;
END $$;

-- Drops the rules that nobody needs, and attaches the rest. Returns whether it changed anything. Unless it is
-- installing, it leaves alone a table whose own triggers someone has dropped or disabled.
CREATE OR REPLACE FUNCTION cho_pho_cache.attach_all(installing boolean) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
  watched cho_pho_cache.tables;
  changed boolean;
BEGIN
  ${TAKE_TURNS}
  -- An old build's rule that a migration has broken would invalidate everything, for everyone, at each write.
  DELETE FROM cho_pho_cache.rule_sets s WHERE definition IN (SELECT cho_pho_cache.unused_rule_sets()) OR apps = '{}' AND EXISTS (
    SELECT FROM cho_pho_cache.rules r WHERE r.definition = s.definition AND cho_pho_cache.misfit(r, false) IS NOT NULL
  );
  changed := FOUND;
  PERFORM cho_pho_cache.list_tracked('{}');
  FOR watched IN
    DELETE FROM cho_pho_cache.tables t WHERE NOT EXISTS (
      SELECT FROM cho_pho_cache.rules r JOIN pg_class c ON c.oid = r.relation WHERE r.relation = t.relation
    ) RETURNING *
  LOOP
    EXECUTE format('DROP FUNCTION IF EXISTS cho_pho_cache.%I, cho_pho_cache.%I CASCADE', watched.function_name, watched.function_name || '_past');
  END LOOP;
  FOR watched IN SELECT * FROM cho_pho_cache.tables ORDER BY relation LOOP
    CONTINUE WHEN NOT installing AND watched.source_hash <> '' AND EXISTS (
      SELECT FROM cho_pho_cache.triggers_of(watched) WHERE enabled = 'D' OR enabled IS NULL AND member = watched.relation
    );
    changed := cho_pho_cache.attach(watched) OR changed;
  END LOOP;
  RETURN changed;
END $$;

-- What any running app may do, since it follows only the rules that are already recorded.
CREATE OR REPLACE FUNCTION cho_pho_cache.repair() RETURNS boolean LANGUAGE sql ${AS_OWNER} AS $$
  SELECT cho_pho_cache.attach_all(false)
$$;

-- Checks a configuration's rules against the tables, and adds them to those in force. With an app's name, they become
-- that app's own, in place of its earlier ones.
CREATE OR REPLACE FUNCTION cho_pho_cache.configure(new_definition text, given jsonb, app text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  entry record;
  added cho_pho_cache.rules;
  fault text;
BEGIN
  ${TAKE_TURNS}
  INSERT INTO cho_pho_cache.rule_sets (definition) VALUES (new_definition) ON CONFLICT (definition) DO NOTHING;
  UPDATE cho_pho_cache.rule_sets
  SET apps = array_remove(apps, app) || CASE WHEN definition = new_definition THEN ARRAY[app] END WHERE app IS NOT NULL;
  DELETE FROM cho_pho_cache.rules WHERE definition = new_definition AND to_regclass(name) IS NULL;

  FOR entry IN
    SELECT min(key) AS key, jsonb_path_query_array(jsonb_agg(value), '$[*][*]') AS rules, c.oid, relkind,
      format('%s.%I', relnamespace::regnamespace, coalesce(relname, '')) AS name
    FROM jsonb_each(given) LEFT JOIN pg_class c ON c.oid = to_regclass(key) GROUP BY c.oid, relkind, relnamespace, relname
  LOOP
    IF entry.oid IS NULL THEN RAISE 'The table % does not exist', entry.key; END IF;
    IF entry.relkind NOT IN ('r', 'p') THEN RAISE '% is not a table. Name the tables that it reads', entry.key; END IF;
    IF EXISTS (SELECT FROM pg_inherits WHERE inhrelid = entry.oid) THEN
      RAISE '% can be written through its parent. Name the parent', entry.key;
    END IF;
    INSERT INTO cho_pho_cache.rules VALUES (new_definition, entry.name, entry.oid, current_schemas(false), entry.rules)
    ON CONFLICT (definition, name) DO UPDATE SET relation = excluded.relation, schemas = excluded.schemas RETURNING * INTO added;
    fault := cho_pho_cache.misfit(added, true);
    IF fault IS NOT NULL THEN RAISE 'The rule for the table % does not fit it: %', entry.key, fault; END IF;
    INSERT INTO cho_pho_cache.tables (relation) VALUES (entry.oid) ON CONFLICT (relation) DO NOTHING;
  END LOOP;
  PERFORM cho_pho_cache.attach_all(true);
END $$;
`;
