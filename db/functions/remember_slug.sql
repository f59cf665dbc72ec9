-- Keeps the former slug of a product, a category or a text page, so that old links lead to the new address.
CREATE OR REPLACE FUNCTION remember_slug() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  IF TG_OP = 'DELETE' THEN
    DELETE FROM former_slugs WHERE owner = TG_TABLE_NAME AND id = OLD.id;
  ELSIF OLD.slug <> NEW.slug THEN
    INSERT INTO former_slugs VALUES (TG_TABLE_NAME, OLD.slug, NEW.id) ON CONFLICT (owner, slug) DO UPDATE SET id = NEW.id;
  END IF;
  RETURN NULL;
END $$;
