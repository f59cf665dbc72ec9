-- A deleted variant's id becomes a former slug of its group, so that its address leads there. No slug is digits alone.
CREATE OR REPLACE FUNCTION remember_variants() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  INSERT INTO former_slugs
  SELECT 'product_groups', deleted.id::text, g.id FROM deleted JOIN product_groups g ON g.id = deleted.group_id
  ON CONFLICT (owner, slug) DO UPDATE SET id = excluded.id;
  RETURN NULL;
END $$;
