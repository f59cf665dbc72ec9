-- Text in the words of search_fold(), with their accents kept: 'Đèn lồng, Hội An!' is 'đèn lồng hội an'.
CREATE OR REPLACE FUNCTION search_spell(original text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN normalize(btrim(left(regexp_replace(
  lower(lower(translate(
    regexp_replace(normalize(left(original, 1000), NFKD), '[\u00ad\u200b-\u200d\ufe00-\ufeff]', '', 'g'),
    'ĐðÐ', 'đđđ'
  ) COLLATE "C") COLLATE "default"),
  '[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff]+', ' ', 'g'
), 600)), NFC);
