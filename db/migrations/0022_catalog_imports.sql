-- Its counts are of variants.
CREATE TABLE catalog_imports (
  id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  name text NOT NULL,
  status text NOT NULL CHECK (status IN ('running', 'done', 'failed')),
  created_by text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  total integer NOT NULL DEFAULT 0,
  done integer NOT NULL DEFAULT 0,
  created integer NOT NULL DEFAULT 0,
  updated integer NOT NULL DEFAULT 0,
  unchanged integer NOT NULL DEFAULT 0,
  skipped jsonb NOT NULL DEFAULT '[]',
  skipped_count integer NOT NULL DEFAULT 0,
  error text
);

-- What an unfinished import has yet to write. A batch is deleted by the transaction that applies it, so an import
-- resumes after a crash, and applies nothing twice.
CREATE TABLE catalog_import_batches (
  import_id integer REFERENCES catalog_imports ON DELETE CASCADE,
  number integer,
  variants integer NOT NULL,
  -- JSON. PostgreSQL only keeps it, so it is not parsed into jsonb.
  changes text NOT NULL,
  PRIMARY KEY (import_id, number)
);
