-- A social image is drawn when it is first asked for, which can be after a rename. This keeps what a product's showed.
CREATE OR REPLACE FUNCTION remember_product_look() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  INSERT INTO former_looks
  SELECT OLD.id, OLD.name, coalesce(OLD.picture_id, picture_id) FROM categories WHERE id = OLD.category_id;
  RETURN NULL;
END $$;
