-- A variant's social image may have been named after a picture of its gallery. The subject is 'g' and the group's id.
CREATE OR REPLACE FUNCTION remember_gallery_look() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  INSERT INTO former_looks VALUES ('g' || OLD.group_id, '', OLD.picture_id);
  RETURN NULL;
END $$;
