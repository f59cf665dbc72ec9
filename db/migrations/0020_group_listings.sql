-- Stock that nobody counts is in stock.
CREATE OR REPLACE FUNCTION index_products(ids integer[]) RETURNS void LANGUAGE sql SET search_path FROM CURRENT AS $$
  DELETE FROM product_index i USING unnest(ids) AS given (id) WHERE i.id = given.id;

  WITH written AS (
    INSERT INTO product_index
    SELECT id, category_id, price, created_at, archived, stock IS DISTINCT FROM 0, replace(search_fold(sku), ' ', ''),
           ' ' || search_fold(name) || ' ', ' ' || search_fold(gist) || ' ', search_accented(name), search_accented(gist)
    FROM unnest(ids) AS given (id) JOIN products USING (id), substring(description FROM '^[^,.;:!?\n]{0,80}') AS gist
    RETURNING concat_ws(' ', name, gist, name_accented, gist_accented) AS words
  ),
  used AS MATERIALIZED (
    SELECT search_fold(spelling) COLLATE "C" AS word, spelling, search_accents(spelling) AS accents
    FROM (SELECT DISTINCT unnest(string_to_array(words, ' ')) AS spelling FROM written) AS spelled
  )
  INSERT INTO search_words (word, spelling, accents)
  SELECT * FROM used
  WHERE word <> '' AND NOT EXISTS (
    SELECT FROM search_words known WHERE known.word = used.word AND known.spelling = used.spelling
  )
$$;

CREATE OR REPLACE FUNCTION keep_search_current() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  ids integer[];
  reoffered integer[];
BEGIN
  IF TG_OP = 'UPDATE' THEN
    -- A row that is the same before and after groups into a pair, and is left out.
    WITH both_sides AS NOT MATERIALIZED (SELECT * FROM old_rows UNION ALL SELECT * FROM new_rows)
    SELECT
      ARRAY(SELECT DISTINCT id FROM both_sides GROUP BY id, sku, name, description, category_id, archived HAVING count(*) = 1),
      ARRAY(SELECT DISTINCT id FROM both_sides GROUP BY id, price, stock IS DISTINCT FROM 0, created_at HAVING count(*) = 1)
    INTO ids, reoffered;
  ELSIF TG_OP = 'TRUNCATE' THEN
    TRUNCATE product_index, search_words;
  ELSE
    ids := ARRAY(SELECT id FROM changed);
  END IF;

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
