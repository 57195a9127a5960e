// Shows how a file is parsed and what is extracted from it: npx tsx scripts/print-syntax.ts FILE
import { readFileSync } from "node:fs";
import { parseFile } from "../src/languages/parsed-file.ts";
import { languageOf } from "../src/languages/registry.ts";
import type { SyntaxNode } from "../src/languages/syntax.ts";

function print(node: SyntaxNode, indent: string): void {
  const text = node.named && node.children.length === 0 ? ` ${JSON.stringify(node.text)}` : "";
  console.log(
    `${indent}${node.field && `${node.field}: `}${node.named ? node.type : JSON.stringify(node.text)}${text}`,
  );
  for (const child of node.children) print(child, `${indent}  `);
}

for (const path of process.argv.slice(2)) {
  const language = languageOf(path);
  if (!language) throw new Error(`No language reads ${path}.`);
  const parsed = await parseFile(language, readFileSync(path, "utf8"));
  print(parsed.tree.root, "");
  for (const item of [...parsed.facts.imports, ...parsed.facts.symbols]) console.log(JSON.stringify(item));
}
