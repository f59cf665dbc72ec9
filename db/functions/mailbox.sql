-- Many providers deliver A.n+x@example.com to an@example.com, so the limit on mail to one address counts them together.
CREATE OR REPLACE FUNCTION mailbox(address text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(regexp_replace(address, '\+[^@]*|\.(?=.*@)', '', 'g'));
