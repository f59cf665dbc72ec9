-- product_index with the words that search matches, spelled as its GIN index has them.
CREATE OR REPLACE VIEW product_search AS
  SELECT *, search_lexemes(category_id, name, gist, name_accented, gist_accented) AS words FROM product_index;
