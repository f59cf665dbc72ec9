-- Why the shop could not deal with Stripe about this order, when trying again would not help.
ALTER TABLE card_payments ADD COLUMN trouble text NOT NULL DEFAULT '';

CREATE INDEX card_payments_waiting ON card_payments (order_id) WHERE status = 'waiting';

-- How many of a product an owner's unpaid card orders hold. Their next checkout cancels those orders.
CREATE FUNCTION held_for(owner text, product_id integer) RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
  SELECT coalesce(sum(l.quantity), 0)::int
  FROM orders o JOIN card_payments c ON c.order_id = o.id JOIN order_lines l ON l.order_id = o.id
  WHERE o.owner = held_for.owner AND l.product_id = held_for.product_id AND c.status = 'waiting' AND NOT c.wants_cash
);

-- A dispute names its payment and not its order, because its event may come before that payment's does.
CREATE TABLE disputes (
  id text PRIMARY KEY,
  payment_intent text NOT NULL,
  state text NOT NULL CHECK (state IN ('open', 'lost', 'won'))
);

CREATE INDEX disputes_by_payment ON disputes (payment_intent);

-- The worst state among the disputes of the order's payment, or null if it has none.
ALTER TABLE orders ADD COLUMN dispute text;

CREATE INDEX disputed_orders ON orders (id) WHERE dispute IN ('open', 'lost');
