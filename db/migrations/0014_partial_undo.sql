-- A job may have several undos: one can restore only some of its prices, or be undone itself.
-- Requests to undo one job take turns on its row lock, so a repeated request still starts only one.
DROP INDEX price_jobs_undone_once;
CREATE INDEX price_jobs_by_undoes ON price_jobs (undoes) WHERE undoes IS NOT NULL;

-- A job's undos, the undos of those, and so on. Each level reverses the one before it, so `reverts` alternates.
CREATE FUNCTION undos_of(job integer) RETURNS TABLE (id integer, status text, reverts boolean)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  WITH RECURSIVE chain AS (
    SELECT u.id, u.status, true AS reverts FROM price_jobs u WHERE u.undoes = job
    UNION ALL SELECT u.id, u.status, NOT chain.reverts FROM chain JOIN price_jobs u ON u.undoes = chain.id
  )
  SELECT * FROM chain
$$;
