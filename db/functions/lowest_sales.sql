-- Each product's lowest active sale, which counts if it is below the list price. It is price_at() as a relation, so
-- that PostgreSQL can hash it for a long listing and look it up for a short one. An aggregate would rule the second out.
CREATE OR REPLACE VIEW lowest_sales AS
  SELECT product_id, price FROM sale_prices sale
  WHERE starts_at <= now() AND now() < ends_at AND NOT EXISTS (
    SELECT FROM sale_prices better
    WHERE better.product_id = sale.product_id AND better.starts_at <= now() AND now() < better.ends_at
      AND (better.price, better.id) < (sale.price, sale.id)
  );
