-- The sales that a job ended or brought back, for its page. The sales that it made are in sale_prices.
CREATE TABLE sale_changes (
  job_id integer NOT NULL,
  product_id integer NOT NULL,
  kind text NOT NULL CHECK (kind IN ('saleEnd', 'saleBack')),
  old_price bigint NOT NULL,
  new_price bigint NOT NULL
);

CREATE INDEX sale_changes_by_job ON sale_changes (job_id, product_id);

INSERT INTO sale_changes
SELECT j.id, p.id, 'saleEnd', r.price, offer.price
FROM replaced_sales r JOIN price_jobs j ON j.id = r.replaced_by JOIN products p ON p.id = r.product_id,
  price_at(p.id, p.price, greatest(r.starts_at, j.starts_at)) AS offer;
