-- Writers wait until the new table is full, so that it misses none of their changes.
LOCK TABLE product_groups, products IN SHARE MODE;

-- The table is made again so that `group_id` stands before the texts, which a scan would otherwise have to step over.
-- No index covers price or stock and pages are left half empty, so even repricing everything writes to no index.
CREATE TABLE new_product_index (
  id integer NOT NULL,
  category_id integer NOT NULL,
  price bigint NOT NULL,
  created_at timestamptz NOT NULL,
  archived boolean NOT NULL,
  in_stock boolean NOT NULL,
  -- Set only in a group that has options, whose variants share one card.
  group_id integer,
  sku text COLLATE "C" NOT NULL,
  -- These two are folded, and have a space at each end, so that LIKE '% word %' finds whole words.
  name text COLLATE "C" NOT NULL,
  -- What else the product is found by: its English name, its description's opening words, and its option values.
  gist text COLLATE "C" NOT NULL,
  name_accented text COLLATE "C" NOT NULL,
  gist_accented text COLLATE "C" NOT NULL
) WITH (fillfactor = 50);

INSERT INTO new_product_index
SELECT id, category_id, price, created_at, archived, in_stock, NULL, sku, name, gist, name_accented, gist_accented
FROM product_index ORDER BY category_id, name;

CREATE UNIQUE INDEX new_product_index_pkey ON new_product_index (id);
CREATE INDEX product_index_category ON new_product_index (category_id);
CREATE INDEX product_index_group ON new_product_index (group_id) WHERE group_id IS NOT NULL;
CREATE INDEX product_index_sku ON new_product_index (sku);
CREATE INDEX product_index_words ON new_product_index
  USING gin (search_lexemes(category_id, name, gist, name_accented, gist_accented)) WITH (gin_pending_list_limit = 256);

-- These lock readers out, so they come after the slow part.
DROP VIEW product_search;
DROP TABLE product_index;
ALTER TABLE new_product_index RENAME TO product_index;
ALTER TABLE product_index ADD CONSTRAINT product_index_pkey PRIMARY KEY USING INDEX new_product_index_pkey;
CREATE VIEW product_search AS
  SELECT *, search_lexemes(category_id, name, gist, name_accented, gist_accented) AS words FROM product_index;

CREATE OR REPLACE FUNCTION index_products(ids integer[]) RETURNS void LANGUAGE sql SET search_path FROM CURRENT AS $$
  DELETE FROM product_index i USING unnest(ids) AS given (id) WHERE i.id = given.id;

  WITH shown AS (
    SELECT p.id, category_id, price, created_at, archived, stock, g.id AS group_id, sku, coalesce(g.name, p.name) AS name,
           concat_ws(' ', english, CASE WHEN NOT english ^@ opening THEN opening END, array_to_string(options, ' ')) AS gist
    FROM unnest(ids) AS given (id) JOIN products p USING (id)
    LEFT JOIN product_groups g ON g.id = p.group_id AND g.option_names <> '{}',
    coalesce(g.name_en, p.name_en) AS english, substring(description FROM '^[^,.;:!?\n]{0,80}') AS opening
    -- Goods that are listed and found together then lie on the same pages, and a listing reads far fewer of them.
    ORDER BY category_id, coalesce(g.name, p.name) COLLATE "C"
  ),
  written AS (
    INSERT INTO product_index
    SELECT id, category_id, price, created_at, archived, stock IS DISTINCT FROM 0, group_id, replace(search_fold(sku), ' ', ''),
           ' ' || search_fold(name) || ' ', ' ' || search_fold(gist) || ' ', search_accented(name), search_accented(gist)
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

-- A variant is listed and found under its group's names.
CREATE FUNCTION index_renamed_groups() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  renamed integer[] := ARRAY(
    SELECT DISTINCT id FROM (SELECT * FROM old_rows UNION ALL SELECT * FROM new_rows) AS both_sides
    WHERE option_names <> '{}' GROUP BY id, name, name_en HAVING count(*) = 1
  );
BEGIN
  IF cardinality(renamed) > 0 THEN
    PERFORM index_products(ARRAY(SELECT id FROM products WHERE group_id = ANY(renamed) ORDER BY id FOR NO KEY UPDATE));
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER search_update AFTER UPDATE ON product_groups REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  EXECUTE FUNCTION index_renamed_groups();

-- PostgreSQL thinks this table too small to share out, but a listing looks up a product for each of its rows. With a
-- worker allowed, a large sale is split between two cores, and workers build one hash of the sales instead of one each.
ALTER TABLE sale_prices SET (parallel_workers = 1);

SELECT index_products(ARRAY(SELECT id FROM products WHERE group_id IS NOT NULL OR name_en <> ''));
ANALYZE product_index;
