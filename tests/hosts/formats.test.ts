import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { exactText } from "../../src/hosts/formats/exact-text.ts";
import { JsonDocument } from "../../src/hosts/formats/json-document.ts";
import { TomlTable } from "../../src/hosts/formats/toml-table.ts";

const SEEDED = { seed: 7, numRuns: 1500 };
const gap = fc.constantFrom("", " ", "\n", "\r\n\t", "\n\n    ", " // a, b }\n", "  // c  \r\n  ", " /* d, // ] */ ");
const value = fc.constantFrom("1", '"https://a//b,"', "[]", '{ "x": [1,] }');
const members = (label: (index: number) => string) =>
  fc
    .tuple(fc.array(fc.tuple(gap, value, gap), { minLength: 1, maxLength: 3 }), fc.constantFrom("", ","), gap)
    .map(
      ([items, comma, end]) => items.map(([a, item, b], index) => a + label(index) + item + b).join(",") + comma + end,
    );
const layout = fc
  .tuple(
    gap,
    members((index) => `"k${index}": `),
    members(() => ""),
    gap,
  )
  .map(([start, keys, items, end]) => `${start}{"list": [${items}],${keys}}${end}`);

test("in any layout of JSON, an addition changes nothing else, and its removal gives back the bytes", () => {
  fc.assert(
    fc.property(layout, (text) => {
      const before = parse(text);
      const document = new JsonDocument("a.json", text);
      document.set(["new", "key"], { a: [1] });
      document.push(["list"], { b: 2 });
      expect(parse(document.text)).toEqual({ ...before, list: [...before.list, { b: 2 }], new: { key: { a: [1] } } });
      document.remove(["list", before.list.length]);
      document.remove(["new"]);
      expect(document.text).toBe(text);
    }),
    SEEDED,
  );
});

test("removing an entry from any place keeps the others and every comment", () => {
  fc.assert(
    fc.property(layout, fc.nat(2), (text, index) => {
      const before = parse(text);
      const document = new JsonDocument("a.json", text);
      document.remove(["list", index]);
      expect(parse(document.text)).toEqual({ ...before, list: before.list.filter((_, at) => at !== index) });
      expect(document.text.match(/\/[/*] \w/g)).toEqual(text.match(/\/[/*] \w/g));
    }),
    SEEDED,
  );
});

test("an addition follows the file's indentation and line ends", () => {
  const document = new JsonDocument("a.json", '{\r\n\t"a": 1 // one\r\n}');
  document.push(["b"], 2);
  expect(document.text).toBe('{\r\n\t"a": 1, // one\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}');
});

test("any bytes are written back as they were", () => {
  const start = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
  fc.assert(
    fc.property(start, fc.uint8Array(), (mark, rest) => {
      const bytes = Buffer.from([...mark, ...rest]);
      const { text, encode } = exactText(bytes);
      expect(encode(text)).toEqual(bytes);
    }),
    SEEDED,
  );
});

const table = new TomlTable("config.toml", "mcp_servers", "trueup");
const SERVER = { command: "trueup", args: ["mcp"] };

test.each([
  "",
  "\n",
  'model = "o"',
  'model = "o" # mine\r\n\r\n\r\n',
  'when = 1979-05-27\nbig = 9007199254740993\n[mcp_servers.other]\ncommand = "x"\n# the end\n',
  'mcp_servers.other.command = "x"\n',
])("a TOML table comes and goes without a trace: %j", (text) => {
  const wired = table.write(text, SERVER);
  expect(table.read(wired)).toEqual(SERVER);
  expect(table.remove(wired)).toBe(text);
});

test("a TOML table keeps the keys and neighbours that it has gained", () => {
  const after = "\n\n# Mine\n[tui]\nx = 1\n";
  const text = `a = 1\n\n[mcp_servers."trueup"]\ncommand = 'node' # why\nargs = [\n  "a]",\n]\nenabled = false\n\n[mcp_servers.trueup.env]\nA = "1"${after}`;
  expect(table.write(text, SERVER)).toBe(text.replace("'node'", '"trueup"').replace('[\n  "a]",\n]', '["mcp"]'));
  expect(table.remove(text)).toBe(`a = 1${after}`);
});

test("TOML that cannot take a table is refused", () => {
  expect(() => table.write('mcp_servers = { a = { command = "x" } }\n', SERVER)).toThrow("each server is a table");
  expect(() => table.write("a = 1\nb = \n", SERVER)).toThrow("config.toml:2: This is not valid TOML");
});
