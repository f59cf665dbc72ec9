-- An order that was placed to be paid by card. It has at most one Checkout Session, which can be paid only once.
CREATE TABLE card_payments (
  order_id integer PRIMARY KEY REFERENCES orders ON DELETE CASCADE,
  -- Names the order to Stripe. An order's number would not do, since a restored backup gives numbers out again.
  reference uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
  status text NOT NULL DEFAULT 'waiting' CHECK (status IN ('waiting', 'paid', 'closed')),
  session_id text,
  url text,
  payment_intent text UNIQUE,
  -- The shopper has chosen cash, so the end of the session must not cancel the order.
  wants_cash boolean NOT NULL DEFAULT false,
  held_until timestamptz NOT NULL,
  -- When to ask Stripe next. Null once the session can change no more.
  check_at timestamptz
);

CREATE INDEX card_payments_to_check ON card_payments (check_at) WHERE check_at IS NOT NULL;

CREATE TABLE refunds (
  -- Also the idempotency key of the request to Stripe.
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  -- Null for a stray payment whose order this database does not have.
  order_id integer REFERENCES orders ON DELETE CASCADE,
  idempotency_key text NOT NULL,
  -- What was asked for, to tell a repeat from another request under the same key.
  request text NOT NULL DEFAULT '',
  amount bigint NOT NULL CHECK (amount >= 0),
  -- How many units went back in stock with it.
  restocked integer NOT NULL DEFAULT 0,
  actor text NOT NULL DEFAULT 'Stripe',
  -- Null for cash, which the shop hands back itself.
  payment_intent text,
  -- Money that no order was waiting for. It goes back whole, and is no part of orders.refunded.
  stray boolean NOT NULL DEFAULT false,
  status text NOT NULL CHECK (status IN ('pending', 'succeeded', 'failed')),
  stripe_id text UNIQUE,
  failure text NOT NULL DEFAULT '',
  attempts integer NOT NULL DEFAULT 0,
  send_at timestamptz NOT NULL DEFAULT now(),
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX refunds_by_order ON refunds (order_id);
CREATE INDEX refunds_to_send ON refunds (send_at) WHERE status = 'pending';
CREATE INDEX refunds_to_watch ON refunds (created_at) WHERE stray OR status <> 'succeeded';
CREATE UNIQUE INDEX refunds_of_stray_payments ON refunds (payment_intent) WHERE stray;

-- How many of the line's goods a refund or a cancellation has put back in stock.
ALTER TABLE order_lines ADD COLUMN restocked integer NOT NULL DEFAULT 0;
