CREATE TYPE currency AS ENUM ('euro', 'dollar');

CREATE TABLE priced (
  cents bigint NOT NULL CHECK (cents >= 0),
  unit currency DEFAULT 'euro'
);

-- Adds tax to a net price.
CREATE OR REPLACE FUNCTION with_tax(net bigint, percent int DEFAULT 20) RETURNS bigint AS $$
BEGIN
  IF net IS NULL THEN
    RAISE EXCEPTION 'there''s no price';
  END IF;
  RETURN net + (net * percent) / 100;
END;
$$ LANGUAGE plpgsql IMMUTABLE;
