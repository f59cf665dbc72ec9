ALTER TABLE shop_settings
  -- An IANA name. The first start of a new database writes it.
  ADD COLUMN time_zone text,
  -- The SHOP_TIME_ZONE that was last taken over, so that a restart does not undo the admin's later choice.
  ADD COLUMN adopted_time_zone text;

-- A shop that is already open keeps the zone that it has run on without that setting.
UPDATE shop_settings SET time_zone = 'Asia/Ho_Chi_Minh' WHERE EXISTS (SELECT FROM shop_currency);
