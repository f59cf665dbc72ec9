CREATE FUNCTION order_status(cancelled_at timestamptz, shipped_at timestamptz) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN cancelled_at IS NOT NULL THEN 'cancelled' WHEN shipped_at IS NOT NULL THEN 'shipped' ELSE 'placed' END;

-- An order that is refunded in part is still paid.
CREATE FUNCTION payment_status(paid_at timestamptz, refunded bigint, total bigint) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN paid_at IS NULL THEN 'unpaid' WHEN refunded > 0 AND refunded >= total THEN 'refunded' ELSE 'paid' END;

CREATE TABLE order_events (
  order_id integer REFERENCES orders ON DELETE CASCADE,
  id bigint GENERATED ALWAYS AS IDENTITY,
  kind text NOT NULL,
  at timestamptz NOT NULL DEFAULT statement_timestamp(),
  amount bigint,
  note text NOT NULL DEFAULT '',
  actor text NOT NULL DEFAULT '',
  PRIMARY KEY (order_id, id)
);

-- The outgoing queue. A row says what to write about, and the words are composed when it is sent or shown.
CREATE TABLE mail (
  id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  kind text NOT NULL,
  -- Null for a notice to the shop.
  recipient text,
  locale text NOT NULL,
  order_id integer REFERENCES orders ON DELETE CASCADE,
  amount bigint,
  -- The secret in the link of an address check or a password reset. It is erased once the mail is sent.
  token text,
  status text NOT NULL DEFAULT 'queued',
  queued_at timestamptz NOT NULL DEFAULT now(),
  -- When the next try may begin. A worker claims a mail by moving this on, so no transaction stays open while it sends.
  due_at timestamptz NOT NULL DEFAULT now(),
  attempts integer NOT NULL DEFAULT 0,
  error text NOT NULL DEFAULT ''
);

-- Many providers deliver A.n+x@example.com to an@example.com, so the limit on mail to one address counts them together.
CREATE FUNCTION mailbox(address text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(regexp_replace(address, '\+[^@]*|\.(?=.*@)', '', 'g'));

CREATE INDEX mail_due ON mail (due_at) WHERE status = 'queued';
CREATE INDEX mail_by_order ON mail (order_id);
CREATE INDEX mail_by_mailbox ON mail (mailbox(recipient), kind, queued_at) WHERE status <> 'withheld';
