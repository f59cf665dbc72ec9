-- An order that is refunded in part is still paid.
CREATE OR REPLACE FUNCTION payment_status(paid_at timestamptz, refunded bigint, total bigint) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN paid_at IS NULL THEN 'unpaid' WHEN refunded > 0 AND refunded >= total THEN 'refunded' ELSE 'paid' END;
