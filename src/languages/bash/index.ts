import type { ImportDeclaration, Language, Local, ReferenceSyntax } from "../language.ts";
import { includedScript } from "../shared/script-paths.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { parse } from "./parser.ts";

/** Of `source "$dir/lib/a.sh"`, only what follows the last expansion is known. */
function imports(root: SyntaxNode): ImportDeclaration[] {
  const found: ImportDeclaration[] = [];
  walk(root, (node) => {
    const [command, path] = node.type === "command" ? node.allOfType("word") : [];
    if (!command || !path || (command.text !== "source" && command.text !== ".")) return;
    const parts = path.children.flatMap((part) => (part.type === "double_quoted" ? part.children : [part]));
    const known = parts.slice(parts.findLastIndex((part) => part.children.length > 0) + 1);
    const text = known.map((part) => part.text.replace(/['"]/g, "")).join("");
    const module = known.length < parts.length ? text.replace(/^\//, "") : text;
    // The path's variables are still references, so the import stands for the command's name alone.
    if (module) found.push({ node: command, module, path: [], all: true });
  });
  return found;
}

function locals(command: SyntaxNode): Local[] {
  if (!/^(local|declare|typeset)$/.test(command.child("command")?.text ?? "")) return [];
  if (command.children.some((word) => /^-\w*[gfF]/.test(word.text))) return [];
  return command.children.flatMap((part) => {
    const name = part.children[0];
    return name?.type === "name" && part.field !== "command" ? [{ name, from: command.end }] : [];
  });
}

const references: ReferenceSyntax = {
  identifiers: new Set(["name"]),
  members: {},
  calls: { command: (node) => node.child("command")?.ofType("name") },
  scopes: new Set(["function"]),
  declares: { command: locals },
};

export const bash: Language = {
  id: "bash",
  extensions: [".sh", ".bash", ".ksh"],
  parse,
  definitions,
  imports,
  format,
  references,
  modules: { exact: false, resolve: includedScript },
};
