-- Text as search sees it: 'Đèn lồng, Hội An!' is 'den long hoi an'. It needs no extension, and suits any locale.
CREATE OR REPLACE FUNCTION search_fold(original text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN btrim(left(regexp_replace(
  -- ASCII goes first, or a Turkish locale would lower I to ı. The letter eth is a common stand-in for Đ.
  lower(lower(translate(
    regexp_replace(normalize(left(original, 1000), NFKD), '[\u00ad\u0300-\u036f\u200b-\u200d\ufe00-\ufeff]', '', 'g'),
    'đĐðÐ', 'dddd'
  ) COLLATE "C") COLLATE "default"),
  '[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff]+', ' ', 'g'
), 500));
