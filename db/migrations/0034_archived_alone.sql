-- Set when an import hides a product. It marks the variants that were archived already, which stay so when the product
-- is shown again.
ALTER TABLE products ADD COLUMN archived_alone boolean NOT NULL DEFAULT false;
