-- How many of a product an owner's unpaid card orders hold. Their next checkout cancels those orders.
CREATE OR REPLACE FUNCTION held_for(owner text, product_id integer) RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
  SELECT coalesce(sum(l.quantity), 0)::int
  FROM orders o JOIN card_payments c ON c.order_id = o.id JOIN order_lines l ON l.order_id = o.id
  WHERE o.owner = held_for.owner AND l.product_id = held_for.product_id AND c.status = 'waiting' AND NOT c.wants_cash
);
