-- A job's undos, the undos of those, and so on. Each level reverses the one before it, so `reverts` alternates.
CREATE OR REPLACE FUNCTION undos_of(job integer) RETURNS TABLE (id integer, status text, reverts boolean)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  WITH RECURSIVE chain AS (
    SELECT u.id, u.status, true AS reverts FROM price_jobs u WHERE u.undoes = job
    UNION ALL SELECT u.id, u.status, NOT chain.reverts FROM chain JOIN price_jobs u ON u.undoes = chain.id
  )
  SELECT * FROM chain
$$;
