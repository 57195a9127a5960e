import { forTypes } from "../format-rules.ts";
import type { ImportDeclaration, Language, ReferenceSyntax } from "../language.ts";
import { includedScript } from "../shared/script-paths.ts";
import type { SyntaxNode } from "../syntax.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { parse } from "./parser.ts";

/** How psql, mysql, sqlite3 and sqlcmd include a file. */
const INCLUDE = /^(?:\\ir?|\\include(?:_relative)?|source|\.read|:r)\s+['"]?([^\s'";]+)/i;

function imports(root: SyntaxNode): ImportDeclaration[] {
  return root.children.flatMap((node) => {
    const module = node.ofType("client_command") && INCLUDE.exec(node.text)?.[1];
    return module ? [{ node, module: module.replaceAll("\\", "/"), path: [], all: true }] : [];
  });
}

const references: ReferenceSyntax = {
  identifiers: new Set(["identifier"]),
  // A schema is not part of a symbol's name.
  members: forTypes(["reference", "call"], (node: SyntaxNode) => ({
    object: undefined,
    name: node.ofType("identifier"),
  })),
  calls: { call: (node) => node },
  scopes: new Set(["statement"]),
  declares: { common_table: (node) => node.allOfType("identifier").map((name) => ({ name })) },
};

export const sql: Language = {
  id: "sql",
  extensions: [".sql", ".ddl", ".pgsql", ".psql", ".mysql", ".tsql"],
  parse,
  definitions,
  imports,
  format,
  references,
  modules: { exact: false, resolve: includedScript },
};
