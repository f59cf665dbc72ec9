-- Empty if the product had no English name, or the same one in both languages.
ALTER TABLE order_lines ADD COLUMN name_en text NOT NULL DEFAULT '';

-- A product that has been renamed since may no longer be what was ordered.
UPDATE order_lines l SET name_en = p.name_en FROM products p
WHERE p.id = l.product_id AND p.name = l.name AND p.name_en NOT IN ('', p.name);
