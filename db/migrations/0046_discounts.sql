CREATE TABLE discounts (
  id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  -- In capitals.
  code text NOT NULL UNIQUE CHECK (code <> ''),
  percent numeric CHECK (percent > 0 AND percent <= 100),
  amount bigint CHECK (amount > 0),
  free_shipping boolean NOT NULL DEFAULT false,
  min_total bigint,
  -- Null is all goods. A category that is removed keeps its place here, so that the code does not widen to all goods.
  category_ids integer[],
  starts_at timestamptz,
  ends_at timestamptz,
  max_uses integer,
  once_per_shopper boolean NOT NULL DEFAULT false,
  CHECK (num_nonnulls(percent, amount, nullif(free_shipping, false)) = 1)
);

ALTER TABLE carts ADD COLUMN discount_code text NOT NULL DEFAULT '';

-- `total` is now the lines, less `discount`, with the delivery and any added tax.
ALTER TABLE orders
  ADD COLUMN discount bigint NOT NULL DEFAULT 0,
  ADD COLUMN discount_code text NOT NULL DEFAULT '';

-- The line's share of the order's discount, for its whole quantity.
ALTER TABLE order_lines ADD COLUMN discount bigint NOT NULL DEFAULT 0;

-- A use of a code is an order that is not cancelled, so there is no counter to put back.
CREATE INDEX discount_uses_by_owner ON orders (discount_code, owner)
  WHERE discount_code <> '' AND cancelled_at IS NULL;
CREATE INDEX discount_uses_by_email ON orders (discount_code, mailbox(email))
  WHERE discount_code <> '' AND cancelled_at IS NULL;
CREATE INDEX discount_uses_by_phone ON orders (discount_code, right(regexp_replace(phone, '[^0-9]', '', 'g'), 9))
  WHERE discount_code <> '' AND cancelled_at IS NULL;
