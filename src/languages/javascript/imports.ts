import type { ImportDeclaration } from "../language.ts";
import { namePathOf } from "../references.ts";
import { SyntaxNode, walk } from "../syntax.ts";
import { isAlias, ownNameOf } from "./assignments.ts";
import { keyValue, stringValue } from "./literals.ts";
import { keyOf, objectLiteral } from "./members.ts";
import { assignmentChain, calledModule, exportedPath, FUNCTIONS, loadedModule, unwrap } from "./nodes.ts";
import { importTypeModule } from "./prepare.ts";
import { references } from "./references.ts";

type Source = Pick<ImportDeclaration, "node" | "module" | "path">;

export function imports(root: SyntaxNode): ImportDeclaration[] {
  const found: ImportDeclaration[] = [];
  const recorded = new Set<SyntaxNode>();
  walk(root, (node) => {
    if (!node.named || recorded.has(node)) return false;
    const declarations = declaredBy(node);
    if (!declarations) return true;
    for (const declaration of declarations) {
      found.push(declaration);
      recorded.add(declaration.node);
    }
    return !recorded.has(node);
  });
  return found;
}

function declaredBy(node: SyntaxNode): ImportDeclaration[] | undefined {
  switch (node.type) {
    case "import_statement":
      return imported(node);
    case "export_statement":
      return node.parent?.type === "program" ? exported(node) : [];
    case "import_alias": {
      const [name, target] = node.namedChildren;
      const path = namePathOf(target, references);
      return name && path ? [{ node: name, module: "", path, local: name.text }] : [];
    }
    case "variable_declarator":
      return required(node);
    case "assignment_expression":
      return assignedExports(node);
    case "call_expression": {
      const loaded = calledModule(node);
      return loaded ? [{ node: loaded.specifier, module: loaded.module, path: [] }] : [];
    }
    case "identifier":
    case "type_identifier": {
      const module = importTypeModule(node.text);
      return module === undefined ? undefined : [{ node, module, path: [], local: node.text, private: true }];
    }
    default:
      return undefined;
  }
}

/** `a as b`, in either kind of list. */
function specifiersIn(list: SyntaxNode | undefined): { path: string[]; local: string }[] {
  return (list?.namedChildren ?? []).flatMap((specifier) => {
    const name = specifier.child("name");
    return name ? [{ path: [keyValue(name)], local: keyValue(specifier.child("alias") ?? name) }] : [];
  });
}

function imported(node: SyntaxNode): ImportDeclaration[] {
  const clause = node.ofType("import_clause", "import_require_clause");
  const source = node.child("source") ?? clause?.child("source");
  if (!source) return [];
  const module = stringValue(source);
  const names = (clause?.namedChildren ?? []).flatMap((part): Pick<ImportDeclaration, "path" | "local">[] => {
    if (part.type === "namespace_import") return [{ path: [], local: part.children.at(-1)?.text }];
    if (part.type !== "identifier") return specifiersIn(part);
    return [{ path: clause?.type === "import_clause" ? ["default"] : [], local: part.text }];
  });
  if (names.length === 0) return [{ node, module, path: [] }];
  return names.map((name) => ({ node, module, ...name, private: true }));
}

function exported(node: SyntaxNode): ImportDeclaration[] {
  const source = node.child("source");
  const common = { node, module: source ? stringValue(source) : "", exportOnly: true };
  const list = node.ofType("export_clause");
  if (list) return specifiersIn(list).map((name) => ({ ...common, ...name }));
  if (source) {
    const name = node.ofType("namespace_export")?.children.at(-1);
    return [name ? { ...common, path: [], local: keyValue(name) } : { ...common, path: [], all: true }];
  }
  const whole = node.ofType("=")?.next;
  if (whole) return wholeModule(whole);
  const name = node.ofType("default") && node.child("declaration")?.child("name");
  const target = name ? ownSymbol(name) : sourceOf(node.child("value"));
  return target ? [defaultAlias(target)] : [];
}

function defaultAlias(source: Source): ImportDeclaration {
  return {
    ...source,
    node: source.module === "" ? endOfFile(source.node) : source.node,
    local: "default",
    exportOnly: true,
  };
}

/** An import is scoped to the symbol around its node, so an alias that a declaration spells is placed outside all of them. */
function endOfFile(node: SyntaxNode): SyntaxNode {
  const { length } = node.source;
  return new SyntaxNode(node.source, "alias", false, "", length, length, undefined);
}

function ownSymbol(name: SyntaxNode): Source {
  return { node: name, module: "", path: [name.text] };
}

/** The symbol or module that an exported value passes on, or the symbol that it names itself. */
function sourceOf(expression: SyntaxNode | undefined): Source | undefined {
  const loaded = loadedModule(expression);
  if (loaded) return { node: loaded.specifier, module: loaded.module, path: loaded.path };
  const value = unwrap(expression);
  const name = value?.type === "identifier" ? value : ownNameOf(value);
  return name && ownSymbol(name);
}

/** `const a = require("a")`, with any destructuring of it. */
function required(declarator: SyntaxNode): ImportDeclaration[] {
  const loaded = loadedModule(declarator.child("value"));
  const pattern = declarator.child("name");
  if (!loaded || !pattern) return [];
  // Inside a function the names are part of a fingerprint, so they must stay references that a rename can follow.
  const node = declarator.parent?.parent?.type === "program" ? declarator : loaded.specifier;
  const common = { node, module: loaded.module, private: true };
  const bind = (target: SyntaxNode | undefined, path: string[]): ImportDeclaration[] => {
    if (target?.type === "identifier") return [{ ...common, path, local: target.text }];
    if (target?.type !== "object_pattern") return [];
    return target.namedChildren.flatMap((property) => {
      const key = property.child("key");
      if (key) return bind(property.child("value"), [...path, keyValue(key)]);
      const name = property.child("left") ?? property;
      return name.children.length === 0 ? [{ ...common, path: [...path, name.text], local: name.text }] : [];
    });
  };
  return bind(pattern, loaded.path);
}

function assignedExports(assignment: SyntaxNode): ImportDeclaration[] {
  const target = assignment.child("left");
  const path = target && exportedPath(target);
  const value = path && assignmentChain(assignment).value;
  if (!path || !value || isInFunction(assignment)) return [];
  if (path.length > 0) return path.length === 1 ? aliasOf(value, path[0] as string) : [];
  const variable = variableSharing(assignment);
  return variable ? [defaultAlias(ownSymbol(variable))] : wholeModule(value);
}

function isInFunction({ parent }: SyntaxNode): boolean {
  return parent !== undefined && (FUNCTIONS.has(parent.type) || isInFunction(parent));
}

/** `app`, in `var app = module.exports = {}`. */
function variableSharing(assignment: SyntaxNode): SyntaxNode | undefined {
  let outer = assignment.parent;
  while (outer?.type === "assignment_expression" || outer?.type === "parenthesized_expression") outer = outer.parent;
  const name = outer?.type === "variable_declarator" ? outer.child("name") : undefined;
  return name?.type === "identifier" ? name : undefined;
}

function aliasOf(value: SyntaxNode | undefined, local: string): ImportDeclaration[] {
  const source = isAlias(value) ? sourceOf(value) : undefined;
  return source ? [{ ...source, local, exportOnly: true }] : [];
}

/** A value that is the whole module is its default export. Another module's named exports are passed on too. */
function asModule(source: Source): ImportDeclaration[] {
  if (source.module === "" || source.path.length > 0) return [defaultAlias(source)];
  return [defaultAlias({ ...source, path: ["default"] }), { ...source, all: true, exportOnly: true }];
}

function wholeModule(value: SyntaxNode): ImportDeclaration[] {
  const source = sourceOf(value);
  if (source) return asModule(source);
  return (objectLiteral(unwrap(value))?.namedChildren ?? []).flatMap((property): ImportDeclaration[] => {
    if (property.type === "shorthand_property_identifier")
      return [{ ...ownSymbol(property), local: property.text, exportOnly: true }];
    const spread = property.type === "spread_element" ? sourceOf(property.children[1]) : undefined;
    if (spread) return [{ ...spread, all: true, exportOnly: true }];
    const key = keyOf(property);
    return key ? aliasOf(property.child("value"), keyValue(key)) : [];
  });
}
