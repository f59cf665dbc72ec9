-- Picture 0 is a neutral placeholder. A category has it until it is given another, and so have those of its products
-- that have no picture. Its grey is translucent, so that it suits a light page and a dark one.
WITH drawing (body) AS (
  SELECT convert_to(
    '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="720" viewBox="0 0 72 72">'
    '<path d="M0 0h72v72H0z" fill="#888" fill-opacity=".1"/>'
    '<g fill="none" stroke="#888" stroke-opacity=".6" stroke-width="1.2" stroke-linejoin="round">'
    '<rect x="24" y="26" width="24" height="20" rx="2.5"/><circle cx="41.5" cy="32" r="2"/>'
    '<path d="M24 42l7.5-8 7 8 3.5-3.5 6 5.5"/></g></svg>', 'UTF8')
),
file AS (
  INSERT INTO assets (path, content_type, body)
  SELECT '/img/placeholder-' || left(encode(sha256(body), 'hex'), 12) || '.svg', 'image/svg+xml', body FROM drawing
  RETURNING path
)
INSERT INTO pictures (id, small, large) SELECT 0, path, path FROM file;

ALTER TABLE categories ALTER COLUMN picture_id SET DEFAULT 0;

-- A variant's social image may have been named after a picture of its gallery. The subject is 'g' and the group's id.
CREATE FUNCTION remember_gallery_look() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  INSERT INTO former_looks VALUES ('g' || OLD.group_id, '', OLD.picture_id);
  RETURN NULL;
END $$;

CREATE TRIGGER remember_change AFTER UPDATE OF picture_id OR DELETE ON group_pictures FOR EACH ROW
  EXECUTE FUNCTION remember_gallery_look();
