/** The tables churn, so they are vacuumed early. */
const CHURNS = "autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500";

/** The first version's triggers and state. The triggers go first, because a writer locks its table before the outbox. */
const UPGRADE = `
DO $$ BEGIN
  IF to_regclass('cho_pho_cache.state') IS NULL THEN RETURN; END IF;
  DROP FUNCTION IF EXISTS
    cho_pho_cache.announce(), cho_pho_cache.tag_query(jsonb, oid, text, boolean), cho_pho_cache.attach(boolean),
    cho_pho_cache.configure(text, jsonb), cho_pho_cache.health(), cho_pho_cache.poll(pg_snapshot),
    cho_pho_cache.queue_purge(text[], text[]), cho_pho_cache.retire(xid8[], uuid[], text[]), cho_pho_cache.compact()
    CASCADE;
  DROP TABLE cho_pho_cache.state CASCADE;
  -- Every namespace then begins anew and purges its edges, so the backlog is not needed.
  IF to_regclass('cho_pho_cache.namespaces') IS NOT NULL THEN DELETE FROM cho_pho_cache.namespaces; END IF;
  TRUNCATE cho_pho_cache.outbox;
  ALTER TABLE cho_pho_cache.outbox ALTER size DROP EXPRESSION IF EXISTS, RESET (vacuum_truncate);
  ALTER TABLE cho_pho_cache.outbox ALTER size SET DEFAULT 1, ADD IF NOT EXISTS namespace text NOT NULL DEFAULT '',
    DROP CONSTRAINT outbox_pkey, ADD PRIMARY KEY (transaction_id, id, namespace);
END $$;
`;

/** The rule set that lists the tables whose tags are derived. It has no rules, and every app follows it. */
export const TRACKED = "tracked";

export const TABLES = `
CREATE SCHEMA IF NOT EXISTS cho_pho_cache;
${UPGRADE}
-- The tags that have changed and may still be cached. Triggers write them in the transaction that makes the change.
CREATE TABLE IF NOT EXISTS cho_pho_cache.outbox (
  transaction_id xid8 DEFAULT pg_current_xact_id(),
  id uuid DEFAULT gen_random_uuid(),
  tags text[] NOT NULL,
  purge boolean NOT NULL DEFAULT true,
  size integer DEFAULT 1,
  -- A row is for every namespace, and has none, until the first to apply it leaves a copy for each of the others.
  namespace text NOT NULL DEFAULT '',
  PRIMARY KEY (transaction_id, id, namespace)
) WITH (${CHURNS});

-- No row of the outbox is from an older transaction than this. It is a sequence, because setting one takes no lock.
CREATE SEQUENCE IF NOT EXISTS cho_pho_cache.outbox_floor MINVALUE 0;

-- Each configuration that is in force, by the hash of its rules. It stays while it is the one that some app last
-- installed, or while some process follows it.
CREATE TABLE IF NOT EXISTS cho_pho_cache.rule_sets (
  definition text PRIMARY KEY,
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  apps text[] NOT NULL DEFAULT '{}'
);

-- The name is what the table was called at the install. The rules stay with the table if it is renamed.
CREATE TABLE IF NOT EXISTS cho_pho_cache.rules (
  definition text REFERENCES cho_pho_cache.rule_sets ON DELETE CASCADE,
  name text,
  relation regclass NOT NULL,
  schemas text[] NOT NULL,
  rules jsonb NOT NULL,
  PRIMARY KEY (definition, name)
);

-- Each watched table, and what its trigger functions were generated from.
CREATE TABLE IF NOT EXISTS cho_pho_cache.tables (
  relation regclass PRIMARY KEY,
  function_name text NOT NULL DEFAULT 'announce_' || left(md5(gen_random_uuid()::text), 12),
  rules jsonb NOT NULL DEFAULT '[]',
  virtual_columns text NOT NULL DEFAULT '',
  source_hash text NOT NULL DEFAULT ''
);
ALTER TABLE cho_pho_cache.tables ADD IF NOT EXISTS tracking jsonb;

-- Its one row has the secret under which derived tags hash their keys.
CREATE TABLE IF NOT EXISTS cho_pho_cache.tracking (secret text NOT NULL);
INSERT INTO cho_pho_cache.tracking SELECT gen_random_uuid() WHERE NOT EXISTS (SELECT FROM cho_pho_cache.tracking);

-- The tables that are never tracked, and the app that has said so.
CREATE TABLE IF NOT EXISTS cho_pho_cache.exclusions (app text, name text, PRIMARY KEY (app, name));

CREATE TABLE IF NOT EXISTS cho_pho_cache.queries (
  tag text PRIMARY KEY,
  text text NOT NULL,
  notes text[] NOT NULL,
  seen_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE IF NOT EXISTS cho_pho_cache.read_kinds (kind text PRIMARY KEY);
CREATE SEQUENCE IF NOT EXISTS cho_pho_cache.log_marks;

-- A namespace's cached values count only under its epoch. A new one begins with another feed.
CREATE TABLE IF NOT EXISTS cho_pho_cache.namespaces (
  name text PRIMARY KEY,
  epoch uuid NOT NULL DEFAULT gen_random_uuid(),
  feed text NOT NULL DEFAULT '',
  edges text[] NOT NULL DEFAULT '{}'
);

-- The processes of a namespace that have the same rules. Their own epoch changes with their fingerprint. The
-- definition is empty for those that were given no configuration, and so follow all the rules.
CREATE TABLE IF NOT EXISTS cho_pho_cache.followers (
  namespace text REFERENCES cho_pho_cache.namespaces ON DELETE CASCADE,
  definition text,
  epoch uuid NOT NULL DEFAULT gen_random_uuid(),
  fingerprint text NOT NULL,
  seen_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (namespace, definition)
);

-- Which of the idle processes that have the same rules and edges is polling for them all.
CREATE UNLOGGED TABLE IF NOT EXISTS cho_pho_cache.watches (name text PRIMARY KEY, holder text NOT NULL, ends_at timestamptz NOT NULL);

-- The edges that some process purges, so that a process which knows of none still queues their purges.
CREATE TABLE IF NOT EXISTS cho_pho_cache.edges (url text PRIMARY KEY, seen_at timestamptz NOT NULL);

CREATE TABLE IF NOT EXISTS cho_pho_cache.purge_queue (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  edge text NOT NULL,
  tags text[] NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  repeat boolean NOT NULL DEFAULT false,
  due_at timestamptz NOT NULL DEFAULT now()
) WITH (${CHURNS}, vacuum_truncate = false);
CREATE INDEX IF NOT EXISTS purge_queue_by_due ON cho_pho_cache.purge_queue (edge, due_at);

-- When revalidatePath last named each path, so that a page from the build is not served after it, even once Redis has
-- been emptied.
CREATE TABLE IF NOT EXISTS cho_pho_cache.revalidated_paths (
  namespace text,
  tag text,
  revalidated_at timestamptz NOT NULL,
  PRIMARY KEY (namespace, tag)
);
`;

/** All that a running app needs. It can change no rule, because rules are SQL that runs as the owner. */
export const grantSql = (role: string): string => `
GRANT USAGE ON SCHEMA cho_pho_cache TO ${role};
GRANT SELECT ON cho_pho_cache.rule_sets, cho_pho_cache.exclusions, cho_pho_cache.queries, cho_pho_cache.read_kinds TO ${role};
GRANT SELECT, INSERT, UPDATE, DELETE ON
  cho_pho_cache.outbox, cho_pho_cache.namespaces, cho_pho_cache.followers, cho_pho_cache.watches,
  cho_pho_cache.edges, cho_pho_cache.purge_queue, cho_pho_cache.revalidated_paths
TO ${role};
`;

/** For a function that runs as its owner. With pg_temp last, no caller can put a temporary table in its way. */
export const AS_OWNER = "SECURITY DEFINER SET search_path = pg_catalog, pg_temp";

/** A long-held snapshot keeps dead rows. An index passes over those, and a scan would not. */
export const BY_INDEX = "SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off";
