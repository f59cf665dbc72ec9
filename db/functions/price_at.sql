-- The pricing rule, for the price API, listings and checkout alike: the lowest active price wins.
-- It returns one row, and PostgreSQL inlines it:  FROM products p, price_at(p.id, p.price, now()) AS offer
-- Sales at one price that touch or overlap are one sale to a shopper, so `sale_ends_at` is the end of the whole run:
-- the first end that no other sale at that price carries on from. A query that reads only `price` does not pay for it.
CREATE OR REPLACE FUNCTION price_at(product integer, list_price bigint, moment timestamptz)
RETURNS TABLE (price bigint, sale_ends_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT coalesce(best.price, list_price), CASE WHEN best.price IS NOT NULL THEN (
    SELECT min(s.ends_at)
    FROM sale_prices s
    WHERE s.product_id = product AND s.price = best.price AND moment < s.ends_at AND NOT EXISTS (
      SELECT FROM sale_prices later
      WHERE later.product_id = product AND later.price = s.price
        AND later.starts_at <= s.ends_at AND s.ends_at < later.ends_at
    )
  ) END
  FROM (SELECT) AS always
  LEFT JOIN (
    SELECT s.price
    FROM sale_prices s
    WHERE s.product_id = product AND s.starts_at <= moment AND moment < s.ends_at AND s.price < list_price
    ORDER BY s.price
    LIMIT 1
  ) AS best ON true
$$;
