\ir pricing.sql

/* The lines that a customer means to buy. */
CREATE TABLE IF NOT EXISTS public.lines (
  id serial PRIMARY KEY,
  "Name" text NOT NULL,
  tags text[]
) INHERITS (priced);

ALTER TABLE lines ADD COLUMN cart_id integer;

CREATE INDEX lines_by_cart ON lines (cart_id);

CREATE VIEW totals AS
WITH sums AS (SELECT cart_id, sum(cents)::bigint AS net FROM lines GROUP BY cart_id)
SELECT cart_id, CASE WHEN net <> 0 THEN with_tax(net) ELSE 0 END AS gross FROM sums;
