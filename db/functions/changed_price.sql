-- The arithmetic of a job, for previews, sales and batches alike: exact decimals, to the nearest step, halves up.
-- A rule has one of percent, amount and price, and roundTo. Its `ending` shifts the steps, as from 1.00 to 1.99.
-- A result of zero or less is zero, so that no ending makes a price of it. It is one expression, which PostgreSQL inlines.
CREATE OR REPLACE FUNCTION changed_price(price bigint, rule jsonb) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT coalesce(div(
    2 * nullif(greatest(0, coalesce(
      (rule->'price')::numeric,
      price + (rule->'amount')::numeric,
      price * (100 + (rule->'percent')::numeric) * 0.01
    )), 0) - 2 * coalesce((rule->'ending')::numeric, 0) + (rule->'roundTo')::numeric,
    2 * (rule->'roundTo')::numeric
  ) * (rule->'roundTo')::numeric + coalesce((rule->'ending')::numeric, 0), 0)::bigint
$$;
