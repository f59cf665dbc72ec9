-- Only the words that are not plain ASCII: 'Đèn lồng Hội An' gives 'đèn lồng hội'.
CREATE OR REPLACE FUNCTION search_accented(original text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN btrim(regexp_replace(' ' || search_spell(original) || ' ', '( [a-z0-9]+)+ ', ' ', 'g'));
