-- The trigger on `products` that keeps product_index current.
CREATE OR REPLACE FUNCTION keep_search_current() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  ids integer[];
  reoffered integer[];
  joined integer[];
BEGIN
  IF TG_OP = 'UPDATE' THEN
    -- A row that is the same before and after groups into a pair, and is left out.
    WITH both_sides AS NOT MATERIALIZED (SELECT * FROM old_rows UNION ALL SELECT * FROM new_rows)
    SELECT
      ARRAY(
        SELECT DISTINCT id FROM both_sides
        GROUP BY id, sku, name, name_en, description, category_id, archived, group_id, options HAVING count(*) = 1
      ),
      ARRAY(SELECT DISTINCT id FROM both_sides GROUP BY id, price, stock IS DISTINCT FROM 0, created_at HAVING count(*) = 1)
    INTO ids, reoffered;
    IF cardinality(ids) > 0 THEN
      joined := ARRAY(SELECT group_id FROM (SELECT id, group_id FROM new_rows EXCEPT SELECT id, group_id FROM old_rows) AS moved);
    END IF;
  ELSIF TG_OP = 'TRUNCATE' THEN
    TRUNCATE product_index, search_words;
  ELSE
    ids := ARRAY(SELECT id FROM changed);
    IF TG_OP = 'INSERT' THEN joined := ARRAY(SELECT DISTINCT group_id FROM changed); END IF;
  END IF;

  -- A rename of the group cannot see a product that is joining it, so one of the two waits for the other.
  IF cardinality(joined) > 0 THEN PERFORM FROM product_groups WHERE id = ANY(joined) ORDER BY id FOR SHARE; END IF;
  -- Only the holder of a product's row lock writes its row here, so this adds no wait and no deadlock.
  IF cardinality(ids) > 0 THEN PERFORM index_products(ids); END IF;
  IF cardinality(reoffered) > 0 THEN
    -- EXECUTE plans each time, because no one plan suits both one product and all of them.
    EXECUTE '
      UPDATE product_index i SET price = p.price, in_stock = p.stock IS DISTINCT FROM 0, created_at = p.created_at
      FROM unnest($1) AS given (id) JOIN products p USING (id) WHERE i.id = given.id' USING reoffered;
  END IF;
  RETURN NULL;
END $$;
