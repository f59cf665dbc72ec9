-- An order keeps its own copy of all that it was placed with. `total` is its lines, its delivery and any added tax.
ALTER TABLE orders
  ADD COLUMN email text NOT NULL DEFAULT '',
  ADD COLUMN locale text NOT NULL DEFAULT 'en',
  ADD COLUMN country text NOT NULL DEFAULT '',
  ADD COLUMN postcode text NOT NULL DEFAULT '',
  ADD COLUMN shipping_method text NOT NULL DEFAULT '',
  ADD COLUMN shipping bigint NOT NULL DEFAULT 0,
  ADD COLUMN tax bigint NOT NULL DEFAULT 0,
  -- In millionths: 8.875% is 88750.
  ADD COLUMN tax_rate integer NOT NULL DEFAULT 0,
  ADD COLUMN tax_included boolean NOT NULL DEFAULT true,
  ADD COLUMN payment text NOT NULL DEFAULT 'cash',
  ADD COLUMN paid_at timestamptz,
  ADD COLUMN refunded bigint NOT NULL DEFAULT 0,
  ADD COLUMN shipped_at timestamptz,
  ADD COLUMN tracking text NOT NULL DEFAULT '';

-- The variant's options as the shopper saw them, such as 'Size: M, Colour: Red'.
ALTER TABLE order_lines ADD COLUMN options text NOT NULL DEFAULT '';
