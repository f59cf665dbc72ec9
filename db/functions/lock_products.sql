-- Locks products for a writer of the shop, and returns those that another transaction holds. It waits for them only
-- where `transaction()` has set cho_pho.may_wait, and then in id order, so that no two of the shop's writers deadlock.
CREATE OR REPLACE FUNCTION lock_products(ids integer[]) RETURNS integer[] LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  IF current_setting('cho_pho.may_wait', true) = 'true' THEN
    PERFORM FROM products WHERE id = ANY(ids) ORDER BY id FOR NO KEY UPDATE;
    RETURN '{}';
  END IF;
  RETURN ARRAY(
    SELECT id FROM products WHERE id = ANY(ids)
    EXCEPT SELECT id FROM (SELECT id FROM products WHERE id = ANY(ids) FOR NO KEY UPDATE SKIP LOCKED) AS locked
    ORDER BY id
  );
END $$;
