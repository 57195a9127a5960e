import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Language, Parser } from "web-tree-sitter";
import { LANGUAGES } from "../../src/languages/registry.ts";
import { HIDDEN_TEXT, walk } from "../../src/languages/syntax.ts";
import { EXPAND_AFTER_CHARACTERS, parserFor, startRuntime } from "../../src/languages/tree-sitter.ts";
import { PROJECT } from "../support/repo.ts";
import { sampleProject } from "../support/samples.ts";

function throughCursor(cursor, grammar, source, depth = 0) {
  const rows = [];
  if (!cursor.gotoFirstChild()) return rows;
  do {
    const type = cursor.nodeIsMissing ? "MISSING" : cursor.nodeType;
    if (grammar.comments.has(type) && !grammar.directive?.test(source.slice(cursor.startIndex, cursor.endIndex)))
      continue;
    rows.push(
      [depth, type, cursor.nodeIsNamed, cursor.currentFieldName ?? "", cursor.startIndex, cursor.endIndex].join(" "),
    );
    rows.push(...throughCursor(cursor, grammar, source, depth + 1));
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return rows;
}

function throughReader(root) {
  const rows = [];
  const depthOf = (node) => (node.parent === root ? 0 : 1 + depthOf(node.parent));
  walk(root, (node) => {
    if (node !== root && node.type !== HIDDEN_TEXT)
      rows.push([depthOf(node), node.type, node.named, node.field, node.start, node.end].join(" "));
  });
  return rows;
}

test.each(LANGUAGES.filter((language) => language.grammar))(
  "$grammar.name: reading memory gives the tree that the cursor gives, with either form of the parse table",
  async ({ id, grammar }) => {
    const parse = await parserFor(grammar);
    await Parser.init();
    const parser = new Parser().setLanguage(
      await Language.load(fs.readFileSync(join(PROJECT, `dist/grammars/tree-sitter-${grammar.name}.wasm`))),
    );
    const sources = Object.values(sampleProject(id)).flatMap((whole) => [
      whole,
      whole.replaceAll(")", " "),
      whole.replaceAll(";", "").replaceAll("e", "é😀"),
      "",
    ]);
    const expected = sources.map((source) =>
      throughCursor(parser.parse(grammar.prepare?.(source) ?? source).walk(), grammar, source),
    );
    const read = () => sources.map((source) => throughReader(parse(source).root));
    expect(read()).toEqual(expected);
    // Our parser then expands its table. The cursor's kept the grammar's own.
    for (let parsed = 0; parsed < EXPAND_AFTER_CHARACTERS; parsed += 100) parse(" ".repeat(100));
    expect(read()).toEqual(expected);
  },
);

test("a file is read whole when the parser's memory grows in the middle of it", async () => {
  const parse = await parserFor(LANGUAGES.find(({ id }) => id === "python").grammar);
  const runtime = startRuntime();
  for (let hasGrown = false; !hasGrown; ) {
    // Less than the tree takes, so that it is a parse which finds the memory full.
    runtime.allocate(2 ** 20);
    const before = runtime.memory.buffer.byteLength;
    const { root, errors } = parse("é = f(1)\n".repeat(3000));
    expect([root.children.length, root.children.at(-1).text, errors]).toEqual([3000, "é = f(1)", []]);
    hasGrown = runtime.memory.buffer.byteLength > before;
  }
});
