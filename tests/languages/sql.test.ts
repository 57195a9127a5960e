import { expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";
import { describeSample, sampleProject } from "../support/samples.ts";

const FILE = "a.sql";
const inBody = (code: string) => `CREATE VIEW v AS SELECT ${code};`;

test("the sample's symbols, signatures and docs", async () => {
  expect(await describeSample("sql")).toMatchInlineSnapshot(`
    [
      "table lines | CREATE TABLE IF NOT EXISTS public.lines (id serial PRIMARY KEY, "Name" text NOT NULL, tags text[]) INHERITS (priced) | The lines that a customer means to buy.",
      "constant lines_by_cart | CREATE INDEX lines_by_cart ON lines (cart_id)",
      "view totals | CREATE VIEW totals",
      "type currency | CREATE TYPE currency AS ENUM ('euro', 'dollar')",
      "table priced | CREATE TABLE priced (cents bigint NOT NULL CHECK (cents >= 0), unit currency DEFAULT 'euro')",
      "function with_tax | CREATE OR REPLACE FUNCTION with_tax(net bigint, percent int DEFAULT 20) RETURNS bigint | Adds tax to a net price.",
    ]
  `);
});

test("the sample's edges", async () => {
  expect(await edgesOf(sampleProject("sql"))).toMatchInlineSnapshot(`
    [
      "cart.sql imports pricing.sql",
      "cart.sql#lines inherits pricing.sql#priced (guess)",
      "cart.sql#lines_by_cart uses cart.sql#lines",
      "cart.sql#totals calls pricing.sql#with_tax (guess)",
      "cart.sql#totals uses cart.sql#lines",
      "pricing.sql#priced uses pricing.sql#currency",
    ]
  `);
});

test.each([
  [
    "DELIMITER $$\nCREATE DEFINER=`root`@`%` PROCEDURE `p`()\nBEGIN\n  # it's a note\n  IF a THEN SELECT 'it\\'s'; END IF;\n  CASE a WHEN 1 THEN SELECT 1; END CASE;\nEND$$\nDELIMITER ;\nCREATE TABLE t (a int);",
    ["function p", "table t"],
  ],
  [
    "CREATE TRIGGER g AFTER INSERT ON t BEGIN\n  UPDATE t SET a = CASE WHEN 1 THEN 2 END;\n  DELETE FROM u;\nEND;\nCREATE UNIQUE INDEX i ON t (a);",
    ["function g", "constant i"],
  ],
  [
    "CREATE OR ALTER PROC [dbo].[Get Orders] @Id int AS\nCREATE TABLE #t (a int);\nSELECT 1\nGO\nCREATE TABLE A (a int)\nCREATE TABLE B (a int)",
    ["function get_orders", "table a", "table b"],
  ],
  ['COPY t (a) FROM stdin;\nit\'s (\n\\.\nCREATE MATERIALIZED VIEW "V" AS SELECT a[1] FROM t;', ["view V"]],
  ["ALTER TABLE t ADD a int;\nGRANT CREATE TABLE TO u;\nCREATE INDEX ON t (a);", []],
])("declarations in %j", async (source, outline) => {
  expect((await factsOf(FILE, source)).errorLines).toEqual([]);
  expect(await outlineOf(FILE, source)).toEqual(outline);
});

test.each([
  "CREATE TABLE t (a int;",
  "SELECT a);",
  "SELECT 'a",
  "SELECT $$a",
  "/* a",
  "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1;",
])("a syntax error in %j", async (source) => {
  expect((await factsOf(FILE, source)).errorLines).not.toEqual([]);
});

test("refuses a file that is nested too deeply", async () => {
  await expect(factsOf(FILE, "(".repeat(5000))).rejects.toThrow("too-deep");
});

sameMeaning(FILE, {
  "case and layout": [inBody("A, Count(*) FROM T"), inBody("a,\n count( * ) -- all\nfrom t")],
  "nested comments": [inBody("a /* b /* c */ d */"), inBody("a")],
  "not equal": [inBody("a!=b"), inBody("a <> b")],
  "operators without spaces": [inBody("a<-1, b=@c"), inBody("a < - 1, b = @C")],
  "a body": [
    "CREATE FUNCTION f() RETURNS int AS $$ begin return 1; end $$ LANGUAGE plpgsql;",
    "create function F() returns int as $body$\nBEGIN\n RETURN 1; -- one\nEND;\n$body$ language plpgsql",
  ],
  "T-SQL's semicolons": ["CREATE PROC p AS SELECT 1 SELECT 2\nGO", "CREATE PROC p AS\nSELECT 1;\nSELECT 2;\ngo"],
  "other statements": ["CREATE TABLE t (a int);", "CREATE TABLE t (a int);\nALTER TABLE u ADD b int;"],
});

differentMeaning(FILE, {
  "a string's case": [inBody("'a'"), inBody("'A'")],
  "a space in a string": [inBody("'a b'"), inBody("'a  b'")],
  "dashes in a string": [inBody("'--a'"), inBody("'--b'")],
  "a quoted name's case": [inBody('"a"'), inBody('"A"')],
  "a quoted keyword": [inBody('"null"'), inBody("null")],
  "a dollar string": [inBody("$$a b$$"), inBody("$$a  b$$")],
  grouping: [inBody("(a + b) * c"), inBody("a + b * c")],
  "a comma": [inBody("a, b"), inBody("a b")],
  "a hint": [inBody("/*+ INDEX(a) */ b"), inBody("/*+ INDEX(c) */ b")],
  "a later ALTER": ["CREATE TABLE t (a int);", "CREATE TABLE t (a int);\nALTER TABLE ONLY public.T ADD b int;"],
  "the schema": ["CREATE TABLE a.t (a int);", "CREATE TABLE b.t (a int);"],
  "a body in another language": [
    "CREATE FUNCTION f() AS $$ A $$ LANGUAGE plv8;",
    "CREATE FUNCTION f() AS $$ a $$ LANGUAGE plv8;",
  ],
  "the end of a trigger": [
    "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; SELECT 2; END;",
    "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; SELECT 3; END;",
  ],
  "the end of a batch": ["CREATE PROC p AS SELECT 1; SELECT 2;\nGO", "CREATE PROC p AS SELECT 1; SELECT 3;\nGO"],
  "an executable comment": [
    "CREATE TABLE t (a int) /*!50100 PARTITIONS 2 */;",
    "CREATE TABLE t (a int) /*!50100 PARTITIONS 3 */;",
  ],
  "a condition": ["IF a = 1 CREATE TABLE t (a int)", "IF a = 2 CREATE TABLE t (a int)"],
});
