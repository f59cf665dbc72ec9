-- The admin's search, where a loose match would reprice the wrong goods: every word is in the name or the English name,
-- with any accents that were typed, or the SKU starts so. Archived products are included.
CREATE OR REPLACE FUNCTION find_products(query text) RETURNS SETOF integer
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  asked text[] := string_to_array(search_fold(query), ' ');
  asked_sku text := array_to_string(asked, '');
BEGIN
  IF cardinality(asked) = 0 THEN RETURN; END IF;
  RETURN QUERY
    WITH accented AS MATERIALIZED (
      SELECT ARRAY(
        SELECT spelling FROM search_words known
        WHERE known.word = term.word COLLATE "C" AND known.accents = term.accents COLLATE "C"
      ) AS spellings
      FROM search_terms(query) AS term WHERE accents <> ''
    )
    -- The index mixes the English name with the description's opening, so the name itself is read from the product.
    SELECT s.id FROM product_search s JOIN products p ON p.id = s.id LEFT JOIN product_groups g ON g.id = s.group_id,
      coalesce(g.name_en, p.name_en) AS english
    WHERE s.words @@ array_to_string(asked, ' & ')::tsquery
      AND (string_to_array(s.name, ' ') @> asked OR string_to_array(s.name || search_fold(english), ' ') @> asked)
      AND NOT EXISTS (
        SELECT FROM accented
        WHERE NOT spellings && string_to_array(s.name_accented, ' ')
          AND NOT spellings && string_to_array(search_accented(english) COLLATE "C", ' ')
      )
    UNION
    SELECT id FROM product_index WHERE query ~ '[0-9-]' AND sku ^@ asked_sku
    UNION
    SELECT id FROM product_index WHERE sku = asked_sku;
END $$;
