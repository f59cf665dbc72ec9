CREATE OR REPLACE FUNCTION order_status(cancelled_at timestamptz, shipped_at timestamptz) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN cancelled_at IS NOT NULL THEN 'cancelled' WHEN shipped_at IS NOT NULL THEN 'shipped' ELSE 'placed' END;
