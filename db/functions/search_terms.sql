-- The words of a text, in order: as written, without their accents, and the accents alone.
CREATE OR REPLACE FUNCTION search_terms(original text) RETURNS TABLE (spelling text, word text, accents text)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT spelling, search_fold(spelling), search_accents(spelling)
  FROM string_to_table(search_spell(original), ' ') AS spelling WHERE search_fold(spelling) <> '';
END;
