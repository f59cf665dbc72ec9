-- The trigger on `products` that records every change of a list price, whoever ran the SQL.
CREATE OR REPLACE FUNCTION keep_price_history() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  moment timestamptz := clock_timestamp();
  job integer := nullif(current_setting('cho_pho.job_id', true), '');
BEGIN
  IF TG_OP = 'UPDATE' THEN
    -- Grouped, not joined: a plan cached for one row would join 48,000 by nested loops.
    INSERT INTO price_history (product_id, old_price, new_price, changed_at, job_id)
    SELECT id, max(old_price), max(new_price), moment, job
    FROM (SELECT id, price, NULL FROM old_rows UNION ALL SELECT id, NULL, price FROM new_rows) AS side (id, old_price, new_price)
    GROUP BY id HAVING max(old_price) <> max(new_price);
  ELSIF TG_OP = 'DELETE' THEN
    DELETE FROM price_history WHERE product_id = ANY (ARRAY(SELECT id FROM old_rows));
  ELSE
    TRUNCATE price_history;
  END IF;
  RETURN NULL;
END $$;
