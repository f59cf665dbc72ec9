-- The arithmetic of a job, for previews, sales and batches alike: exact decimals, to the nearest step, halves up.
-- A rule has one of percent, amount and price, and roundTo.
CREATE OR REPLACE FUNCTION changed_price(price bigint, rule jsonb) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT (div(
    2 * coalesce(
      (rule->'price')::numeric,
      price + (rule->'amount')::numeric,
      price * (100 + (rule->'percent')::numeric) * 0.01
    ) + (rule->'roundTo')::numeric,
    2 * (rule->'roundTo')::numeric
  ) * (rule->'roundTo')::numeric)::bigint
$$;
