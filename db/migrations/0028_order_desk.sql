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
CREATE INDEX mail_in_trouble ON mail (id) WHERE error <> '' AND status IN ('queued', 'failed');
CREATE INDEX mail_by_order ON mail (order_id);
CREATE INDEX mail_by_mailbox ON mail (mailbox(recipient), kind, queued_at) WHERE status <> 'withheld';

-- Better Auth's password resets. `identifier` is a hash of the link's secret, and `value` is the user's id.
CREATE TABLE verifications (
  id text PRIMARY KEY,
  identifier text NOT NULL,
  value text NOT NULL,
  expires_at timestamptz NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  updated_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX verifications_by_identifier ON verifications (identifier);

CREATE INDEX guest_orders_by_email ON orders (lower(email)) WHERE email <> '' AND owner NOT LIKE 'user:%';

-- A GIN index gives its matches in no order, so a page of a common name would cost as much as all its orders. Each key
-- therefore starts with the order's block of 16,384 ids and its state, as in '61 placed unpaid nguyen', and a search
-- reads only the states that it wants, block by block, until it has a page.
CREATE FUNCTION order_keys(
  id integer, name text, email text, phone text,
  cancelled_at timestamptz, shipped_at timestamptz, paid_at timestamptz, refunded bigint, total bigint
) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 SET search_path FROM CURRENT AS $$
DECLARE
  scope text := concat_ws(' ', id >> 14, order_status(cancelled_at, shipped_at), payment_status(paid_at, refunded, total), '');
  -- The phone number, without any extension.
  digits text := regexp_replace(normalize(left(phone, 100), NFKC), '[xX#].*|[^0-9]', '', 'g');
  -- Every order has '*'. A phone number is there with and without its country's code, and backwards for its end.
  terms text[] := ARRAY[
    '*', '@' || lower(left(email, 254)), '>' || ltrim(digits, '0'), '>' || right(digits, 9), '<' || reverse(digits)
  ];
BEGIN
  RETURN array_to_tsvector(ARRAY(
    SELECT scope || unnest(terms || string_to_array(search_fold(name || ' ' || email), ' '))
  ));
END $$;

-- Without a pending list, no checkout pays for merging one, and no search reads one for each block.
CREATE INDEX orders_by_keys ON orders
USING gin (order_keys(id, name, email, phone, cancelled_at, shipped_at, paid_at, refunded, total)) WITH (fastupdate = off);

-- Up to `wanted` ids past `start`, going down if `step` is -1 and up if it is 1. `pattern` is a tsquery with %1$s where
-- the block and the state go. The settings keep the plan the same whatever the statistics say.
CREATE FUNCTION find_orders(pattern text, states text[], start bigint, step integer, wanted integer) RETURNS integer[]
LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  ids integer[] := '{}';
  block bigint;
BEGIN
  WHILE cardinality(ids) < wanted LOOP
    IF step < 0 THEN SELECT max(id) >> 14 INTO block FROM orders WHERE id < start;
    ELSE SELECT min(id) >> 14 INTO block FROM orders WHERE id > start;
    END IF;
    EXIT WHEN block IS NULL;
    ids := ids || ARRAY(
      SELECT id FROM unnest(states) AS state, LATERAL (
        SELECT id FROM orders
        WHERE order_keys(id, name, email, phone, cancelled_at, shipped_at, paid_at, refunded, total)
          @@ format(pattern, block || ' ' || state || ' ')::tsquery
        OFFSET 0
      ) AS matches
      WHERE id * step > start * step ORDER BY id * step LIMIT wanted - cardinality(ids)
    );
    start := (block << 14) + CASE WHEN step < 0 THEN 0 ELSE 16383 END;
  END LOOP;
  RETURN ids;
END $$;
