-- Up to `wanted` ids past `start`, going down if `step` is -1 and up if it is 1. `pattern` is a tsquery with %1$s where
-- the block and the state go. The settings keep the plan the same whatever the statistics say.
-- Only orders from `since` up to `until` count, and no block beyond that of the id `stop` is read.
CREATE OR REPLACE FUNCTION find_orders(
  pattern text, states text[], start bigint, step integer, wanted integer,
  since timestamptz DEFAULT '-infinity', until timestamptz DEFAULT 'infinity', stop bigint DEFAULT NULL
) RETURNS integer[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  ids integer[] := '{}';
  block bigint;
BEGIN
  WHILE cardinality(ids) < wanted LOOP
    IF step < 0 THEN SELECT max(id) >> 14 INTO block FROM orders WHERE id < start;
    ELSE SELECT min(id) >> 14 INTO block FROM orders WHERE id > start;
    END IF;
    EXIT WHEN block IS NULL OR block * step > (stop >> 14) * step;
    ids := ids || ARRAY(
      SELECT id FROM unnest(states) AS state, LATERAL (
        SELECT id, placed_at FROM orders
        WHERE order_keys(id, name, email, phone, cancelled_at, shipped_at, paid_at, refunded, total)
          @@ format(pattern, block || ' ' || state || ' ')::tsquery
        OFFSET 0
      ) AS matches
      WHERE id * step > start * step AND placed_at >= since AND placed_at < until
      ORDER BY id * step LIMIT wanted - cardinality(ids)
    );
    start := (block << 14) + CASE WHEN step < 0 THEN 0 ELSE 16383 END;
  END LOOP;
  RETURN ids;
END $$;
