-- The note of the event that caused the mail, such as the tracking number of that moment.
ALTER TABLE mail ADD COLUMN note text;

-- Old mail is deleted and events are not, so the two are paired from the newest.
UPDATE mail SET note = e.note
FROM (SELECT id, order_id, row_number() OVER (PARTITION BY order_id ORDER BY id DESC) AS place
      FROM mail WHERE kind = 'shipped') m
JOIN (SELECT note, order_id, row_number() OVER (PARTITION BY order_id ORDER BY id DESC) AS place
      FROM order_events WHERE kind = 'shipped') e USING (order_id, place)
WHERE mail.id = m.id;
