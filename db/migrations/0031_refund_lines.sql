ALTER TABLE refunds
  -- The goods that it pays back, as quantities by product id, and what had been paid for them.
  ADD COLUMN lines jsonb NOT NULL DEFAULT '{}',
  ADD COLUMN worth bigint NOT NULL DEFAULT 0,
  -- The goods that it, or a failed refund that it replaces, was asked to put back in stock.
  ADD COLUMN restock jsonb NOT NULL DEFAULT '{}',
  -- It has failed, and a later refund has taken its place.
  ADD COLUMN replaced boolean NOT NULL DEFAULT false,
  -- The shopper has been mailed about this money, by this refund or by one that it replaces.
  ADD COLUMN announced boolean NOT NULL DEFAULT false,
  -- Part of the idempotency key at Stripe, which replays a 500 for as long as it keeps the key.
  ADD COLUMN key_version integer NOT NULL DEFAULT 0;

UPDATE refunds SET restock = (
  SELECT coalesce(jsonb_object_agg(item ->> 'productId', item -> 'quantity'), '{}')
  FROM jsonb_path_query(request::jsonb, '$[1][*] ? (exists (@.productId))') AS item
) WHERE restocked > 0 AND request <> '';

UPDATE refunds r SET announced = true WHERE status = 'succeeded' OR status = 'failed' AND EXISTS (
  SELECT FROM order_events WHERE order_id = r.order_id AND kind = 'refunded' AND amount = r.amount AND at > r.created_at
);

UPDATE refunds r SET replaced = true WHERE status = 'failed' AND NOT stray AND (
  EXISTS (SELECT FROM refunds WHERE order_id = r.order_id AND amount = r.amount AND created_at > r.created_at)
  OR EXISTS (SELECT FROM orders WHERE id = r.order_id AND refunded >= total)
);
