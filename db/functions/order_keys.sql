-- What an order is found by. A GIN index gives its matches in no order, so each key starts with the order's block of
-- 16,384 ids and its state, as in '61 placed unpaid nguyen', and find_orders() reads block by block until it has a page.
CREATE OR REPLACE FUNCTION order_keys(
  id integer, name text, email text, phone text,
  cancelled_at timestamptz, shipped_at timestamptz, paid_at timestamptz, refunded bigint, total bigint
) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 SET search_path FROM CURRENT AS $$
DECLARE
  scope text := concat_ws(' ', id >> 14, order_status(cancelled_at, shipped_at), payment_status(paid_at, refunded, total), '');
  -- The phone number, without any extension.
  digits text := regexp_replace(normalize(left(phone, 100), NFKC), '[xX#].*|[^0-9]', '', 'g');
  -- Every order has '*'. A phone number is there with and without its country's code.
  terms text[] := ARRAY['*', '@' || lower(left(email, 254)), '>' || ltrim(digits, '0'), '>' || right(digits, 9)];
BEGIN
  -- It is also there backwards from each digit, so that a search by prefix finds any four or more digits in a row.
  FOR size IN 4..length(digits) LOOP
    terms := terms || ('<' || reverse(left(digits, size)));
  END LOOP;
  RETURN array_to_tsvector(ARRAY(
    SELECT scope || unnest(terms || string_to_array(search_fold(name || ' ' || email), ' '))
  ));
END $$;
