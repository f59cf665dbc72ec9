-- A mailed link to such an order is signed with its recipient too, so one that went to the wrong address opens nothing.
ALTER TABLE orders ADD COLUMN email_corrected boolean NOT NULL DEFAULT false;
