-- When any sale next starts or ends, or null. Whatever depends on prices is valid until then.
CREATE OR REPLACE FUNCTION next_sale_boundary(moment timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT least(
    (SELECT min(starts_at) FROM sale_prices WHERE starts_at > moment),
    (SELECT min(ends_at) FROM sale_prices WHERE ends_at > moment)
  )
$$;
