-- A variant is listed and found under its group's names.
CREATE OR REPLACE FUNCTION index_renamed_groups() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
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
