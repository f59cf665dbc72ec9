-- Writers wait until the new table is full, so that it misses none of their changes.
LOCK TABLE categories, products IN SHARE MODE;

-- Text in the words of search_fold(), with their accents kept: 'Đèn lồng, Hội An!' is 'đèn lồng hội an'.
CREATE FUNCTION search_spell(original text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN normalize(btrim(left(regexp_replace(
  lower(lower(translate(
    regexp_replace(normalize(left(original, 1000), NFKD), '[\u00ad\u200b-\u200d\ufe00-\ufeff]', '', 'g'),
    'ĐðÐ', 'đđđ'
  ) COLLATE "C") COLLATE "default"),
  '[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff]+', ' ', 'g'
), 600)), NFC);

-- A spelled word's accents in a fixed order, because 'hòa' and 'hoà' are the same word.
CREATE FUNCTION search_accents(spelling text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_to_string(ARRAY(
  SELECT mark FROM string_to_table(normalize(spelling, NFD), NULL) AS mark
  WHERE mark ~ '[đ\u0300-\u036f]' ORDER BY mark COLLATE "C"
), '');

-- The words of a text, in order: as written, without their accents, and the accents alone.
CREATE FUNCTION search_terms(original text) RETURNS TABLE (spelling text, word text, accents text)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT spelling, search_fold(spelling), search_accents(spelling)
  FROM string_to_table(search_spell(original), ' ') AS spelling WHERE search_fold(spelling) <> '';
END;

-- Only the words that are not plain ASCII: 'Đèn lồng Hội An' gives 'đèn lồng hội'.
CREATE FUNCTION search_accented(original text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN btrim(regexp_replace(' ' || search_spell(original) || ' ', '( [a-z0-9]+)+ ', ' ', 'g'));

-- All that listings and search read of a product, so that they scan one narrow table and never join `products`.
-- No index covers price or stock and pages are left half empty, so even repricing everything writes to no index.
CREATE TABLE product_index (
  id integer NOT NULL,
  category_id integer NOT NULL,
  price bigint NOT NULL,
  created_at timestamptz NOT NULL,
  archived boolean NOT NULL,
  in_stock boolean NOT NULL,
  sku text COLLATE "C" NOT NULL,
  -- These two are folded, and have a space at each end, so that LIKE '% word %' finds whole words.
  name text COLLATE "C" NOT NULL,
  -- Names are Vietnamese. The English description's opening words say what the thing is.
  gist text COLLATE "C" NOT NULL,
  name_accented text COLLATE "C" NOT NULL,
  gist_accented text COLLATE "C" NOT NULL
) WITH (fillfactor = 50);

-- What a product is found by: 'den' is a folded word, '=đèn' an accented one and '#1' its category. A lone '=' marks
-- a name that was written without accents. Only the index stores these, and the cost keeps the planner on the index.
CREATE FUNCTION search_lexemes(category_id integer, name text, gist text, name_accented text, gist_accented text)
RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 100 AS $$
BEGIN
  RETURN array_to_tsvector(array_remove(string_to_array(
    '#' || category_id::text || name || gist || '=' || replace(rtrim(name_accented || ' ' || gist_accented), ' ', ' ='),
  ' '), ''));
END $$;

-- A word has a row for each of its spellings.
ALTER TABLE search_words
  ADD COLUMN spelling text COLLATE "C" NOT NULL DEFAULT '',
  ADD COLUMN accents text COLLATE "C" NOT NULL DEFAULT '';

CREATE OR REPLACE FUNCTION index_products(ids integer[]) RETURNS void LANGUAGE sql SET search_path FROM CURRENT AS $$
  DELETE FROM product_index i USING unnest(ids) AS given (id) WHERE i.id = given.id;

  WITH written AS (
    INSERT INTO product_index
    SELECT id, category_id, price, created_at, archived, stock > 0, replace(search_fold(sku), ' ', ''),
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
      ARRAY(SELECT DISTINCT id FROM both_sides GROUP BY id, price, stock > 0, created_at HAVING count(*) = 1)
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
      UPDATE product_index i SET price = p.price, in_stock = p.stock > 0, created_at = p.created_at
      FROM unnest($1) AS given (id) JOIN products p USING (id) WHERE i.id = given.id' USING reoffered;
  END IF;
  RETURN NULL;
END $$;

TRUNCATE search_words;
SELECT index_products(ARRAY(SELECT id FROM products ORDER BY id));

ALTER TABLE product_index ADD PRIMARY KEY (id);
CREATE INDEX product_index_by_category ON product_index (category_id);
CREATE INDEX product_index_by_sku ON product_index (sku);
CREATE INDEX product_index_by_words ON product_index
  USING gin (search_lexemes(category_id, name, gist, name_accented, gist_accented)) WITH (gin_pending_list_limit = 256);
ANALYZE product_index, search_words;

-- Each product's lowest active sale, which counts if it is below the list price. It is price_at() as a relation, so
-- that PostgreSQL can hash it for a long listing and look it up for a short one. An aggregate would rule the second out.
CREATE VIEW lowest_sales AS
  SELECT product_id, price FROM sale_prices sale
  WHERE starts_at <= now() AND now() < ends_at AND NOT EXISTS (
    SELECT FROM sale_prices better
    WHERE better.product_id = sale.product_id AND better.starts_at <= now() AND now() < better.ends_at
      AND (better.price, better.id) < (sale.price, sale.id)
  );

-- These lock readers out, so they come after the slow part.
DROP TRIGGER search_update ON categories;
DROP TABLE product_search;
CREATE VIEW product_search AS
  SELECT *, search_lexemes(category_id, name, gist, name_accented, gist_accented) AS words FROM product_index;

-- For choosing products to act on, so it guesses nothing: every word is a word of the name, with the accents that
-- were typed, or the SKU starts so. Archived products are included:  WHERE p.id IN (SELECT find_products('đèn lồng'))
CREATE OR REPLACE FUNCTION find_products(query text) RETURNS SETOF integer
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
  asked text[] := string_to_array(search_fold(query), ' ');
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
    SELECT id FROM product_search
    WHERE words @@ array_to_string(asked, ' & ')::tsquery AND string_to_array(name, ' ') @> asked
      AND NOT EXISTS (SELECT FROM accented WHERE NOT spellings && string_to_array(name_accented, ' '))
    UNION
    SELECT id FROM product_index WHERE query ~ '[0-9-]' AND sku ^@ array_to_string(asked, '')
    UNION
    SELECT id FROM product_index WHERE sku = array_to_string(asked, '');
END $$;
