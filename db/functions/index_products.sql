-- Brings these products' rows of product_index in line with `products`, whether they are new, changed or gone.
CREATE OR REPLACE FUNCTION index_products(ids integer[]) RETURNS void LANGUAGE sql SET search_path FROM CURRENT AS $$
  DELETE FROM product_index i USING unnest(ids) AS given (id) WHERE i.id = given.id;

  WITH shown AS (
    SELECT p.id, category_id, price, created_at, archived, stock, g.id AS group_id, sku, coalesce(g.name, p.name) AS name,
           concat_ws(' ', english, CASE WHEN NOT english ^@ opening THEN opening END, array_to_string(options, ' ')) AS gist,
           english
    FROM unnest(ids) AS given (id) JOIN products p USING (id)
    LEFT JOIN product_groups g ON g.id = p.group_id AND g.option_names <> '{}',
    coalesce(g.name_en, p.name_en) AS english, substring(description FROM '^[^,.;:!?\n]{0,80}') AS opening
    -- Goods that are listed and found together then lie on the same pages, and a listing reads far fewer of them.
    ORDER BY category_id, coalesce(g.name, p.name) COLLATE "C"
  ),
  written AS (
    INSERT INTO product_index
    SELECT id, category_id, price, created_at, archived, stock IS DISTINCT FROM 0, group_id, replace(search_fold(sku), ' ', ''),
           ' ' || search_fold(name) || ' ', ' ' || search_fold(gist) || ' ', search_accented(name), search_accented(gist),
           ' ' || nullif(search_fold(english), '') || ' '
    FROM shown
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
