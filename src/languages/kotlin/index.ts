import type { ImportDeclaration, Language } from "../language.ts";
import { packageImport, packageModules } from "../shared/package-folders.ts";
import type { SyntaxNode } from "../syntax.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { prepare } from "./prepare.ts";
import { references } from "./references.ts";

function imports(root: SyntaxNode): ImportDeclaration[] {
  const headers = root.allOfType("import_list").flatMap((list) => list.allOfType("import_header"));
  return headers.map((node) => {
    const names = node.ofType("identifier")?.namedChildren.map((name) => name.text) ?? [];
    const alias = node.ofType("import_alias")?.ofType("type_identifier")?.text;
    return packageImport(node, names, node.ofType("wildcard_import") ? undefined : (alias ?? names.at(-1)));
  });
}

export const kotlin: Language = {
  id: "kotlin",
  extensions: [".kt", ".kts"],
  grammar: { name: "kotlin", comments: new Set(["line_comment", "multiline_comment"]), prepare },
  definitions,
  imports,
  format,
  references,
  modules: packageModules(".kt", "class|interface|object|fun|val|var|typealias"),
};
