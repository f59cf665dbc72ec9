-- The slugs that products, categories and text pages had before, so that old links lead to the new address.
-- A slug that is in use always wins over a former one.
CREATE TABLE former_slugs (
  -- The name of the table that `id` is a row of.
  owner text,
  slug text,
  id integer NOT NULL,
  PRIMARY KEY (owner, slug)
);

CREATE FUNCTION remember_slug() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  IF TG_OP = 'DELETE' THEN
    DELETE FROM former_slugs WHERE owner = TG_TABLE_NAME AND id = OLD.id;
  ELSIF OLD.slug <> NEW.slug THEN
    INSERT INTO former_slugs VALUES (TG_TABLE_NAME, OLD.slug, NEW.id) ON CONFLICT (owner, slug) DO UPDATE SET id = NEW.id;
  END IF;
  RETURN NULL;
END $$;

CREATE INDEX former_slugs_by_id ON former_slugs (owner, id);

CREATE TRIGGER remember_slug AFTER UPDATE OF slug OR DELETE ON product_groups FOR EACH ROW EXECUTE FUNCTION remember_slug();
CREATE TRIGGER remember_slug AFTER UPDATE OF slug OR DELETE ON categories FOR EACH ROW EXECUTE FUNCTION remember_slug();
CREATE TRIGGER remember_slug AFTER UPDATE OF slug OR DELETE ON text_pages FOR EACH ROW EXECUTE FUNCTION remember_slug();
