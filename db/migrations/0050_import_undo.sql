-- An undo runs as the import did, with the same status and progress. `undone_by` tells the two apart.
ALTER TABLE catalog_imports
  ADD COLUMN undone_by text,
  -- What the latest undo left in the shop, and why.
  ADD COLUMN kept jsonb NOT NULL DEFAULT '[]',
  ADD COLUMN kept_count integer NOT NULL DEFAULT 0;

-- What each batch of an import changed, less what an undo has put back.
CREATE TABLE catalog_import_changes (
  import_id integer REFERENCES catalog_imports ON DELETE CASCADE,
  number integer,
  variants integer NOT NULL,
  -- JSON, with each value before and after.
  changes text NOT NULL,
  -- The running undo has yet to reach it.
  due boolean NOT NULL DEFAULT false,
  PRIMARY KEY (import_id, number)
);
