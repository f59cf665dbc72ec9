-- A spelled word's accents in a fixed order, because 'hòa' and 'hoà' are the same word.
CREATE OR REPLACE FUNCTION search_accents(spelling text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_to_string(ARRAY(
  SELECT mark FROM string_to_table(normalize(spelling, NFD), NULL) AS mark
  WHERE mark ~ '[đ\u0300-\u036f]' ORDER BY mark COLLATE "C"
), '');
