-- A hash of the ADMIN_PASSWORD that an origin last started with, so that the next one can tell that it has changed.
ALTER TABLE auth_secret ADD COLUMN admin_password_hash text;

-- The last press of Add to cart that changed the line, so that a double tap counts once.
ALTER TABLE cart_lines ADD COLUMN last_tap text, ADD COLUMN last_tap_at timestamptz;

COMMENT ON COLUMN sign_in_failures.realm IS
  'A realm, to count all failures of a network, or a realm and the hash of an e-mail address, to count one account''s.';
