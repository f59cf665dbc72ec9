-- Keeps what a category's social images showed, and those of its products that borrow its picture.
CREATE OR REPLACE FUNCTION remember_category_look() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  INSERT INTO former_looks
  SELECT 'c' || OLD.id, unnest(ARRAY[OLD.name, OLD.name_vi]), OLD.picture_id
  UNION ALL
  SELECT id::text, name, OLD.picture_id FROM products
  WHERE category_id = OLD.id AND picture_id IS NULL AND OLD.picture_id <> NEW.picture_id;
  RETURN NULL;
END $$;
