-- Where the shop delivers, at what charge, and with what tax. Without any zone it delivers anywhere, free and untaxed.
CREATE TABLE delivery_zones (
  position integer PRIMARY KEY,
  name text NOT NULL,
  -- ISO 3166-1 codes. A zone with none takes every country that no other zone has.
  countries text[] NOT NULL,
  -- A list of {"name", "charge", "freeFrom"}, in minor units. The first is the default.
  methods jsonb NOT NULL CHECK (jsonb_array_length(methods) > 0),
  -- In millionths: 8.875% is 88750.
  tax_rate integer NOT NULL CHECK (tax_rate BETWEEN 0 AND 1000000),
  tax_included boolean NOT NULL,
  needs_postcode boolean NOT NULL,
  needs_email boolean NOT NULL
);

ALTER TABLE addresses
  ADD COLUMN email text NOT NULL DEFAULT '',
  ADD COLUMN country text NOT NULL DEFAULT '',
  ADD COLUMN postcode text NOT NULL DEFAULT '';
