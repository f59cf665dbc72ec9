-- The cache library now makes the triggers, from the rules in lib/cached.ts.
DROP FUNCTION announce_products_added_or_removed, announce_products_updated, announce_sale_prices, announce_everything,
  announce CASCADE;

-- Without this table, an origin of an earlier build stops trusting Redis within a second, and reads PostgreSQL.
-- `outbox` and `purge_queue` stay, unused, because such an origin names them when it runs a job or a purge.
DROP TABLE cache_epoch;
