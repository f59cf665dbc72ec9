-- What a product is found by: 'den' is a folded word, '=đèn' an accented one and '#1' its category. A lone '=' marks
-- a name that was written without accents. Only the index stores these, and the cost keeps the planner on the index.
CREATE OR REPLACE FUNCTION search_lexemes(category_id integer, name text, gist text, name_accented text, gist_accented text)
RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 100 AS $$
BEGIN
  RETURN array_to_tsvector(array_remove(string_to_array(
    '#' || category_id::text || name || gist || '=' || replace(rtrim(name_accented || ' ' || gist_accented), ' ', ' ='),
  ' '), ''));
END $$;
