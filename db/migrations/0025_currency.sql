-- What the shop's amounts are counted in. The first start of a new database writes the row.
CREATE TABLE shop_currency (
  single boolean PRIMARY KEY DEFAULT true CHECK (single),
  code text NOT NULL
);

INSERT INTO shop_currency (code)
SELECT 'VND' WHERE EXISTS (SELECT FROM catalog_seeded) OR EXISTS (SELECT FROM products) OR EXISTS (SELECT FROM orders);
