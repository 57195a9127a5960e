import { lastName, qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { conditionFinder, directivesOf } from "../shared/curly/conditions.ts";
import { declaredName, named, spelled, typeHead } from "../shared/curly/declared-names.ts";
import { enumerators } from "../shared/curly/enumerators.ts";
import { takesArguments } from "../shared/curly/format.ts";
import { directiveName, looksLikeMacro, NAMES } from "../shared/curly/pieces.ts";
import { typeBefore, typePath } from "../shared/curly/references.ts";
import type { SyntaxNode } from "../syntax.ts";
import { type Declarator, declaratorsOf } from "./declarators.ts";

interface Place {
  owner: string;
  context: SyntaxNode[];
  /** Present inside a type, and filled while its members are read. */
  fields?: [string, NamePath][];
}

export function definitions(root: SyntaxNode): Definition[] {
  return new DefinitionFinder(root).run();
}

class DefinitionFinder {
  private readonly found: Definition[] = [];
  private readonly prototypes = new Set<Definition>();
  private readonly conditionsOf: (node: SyntaxNode) => SyntaxNode[];

  constructor(private readonly root: SyntaxNode) {
    const directives = directivesOf(root);
    const [guard, guardDefine] = includeGuard(root, directives);
    this.conditionsOf = conditionFinder(directives, guard);
    for (const node of directives) {
      const nameNode = node.children[2];
      if (directiveName(node) !== "define" || !nameNode || node === guardDefine) continue;
      const kind = takesArguments(node) ? "macro" : "constant";
      const body = kind === "macro" ? node.children[4] : undefined;
      this.found.push({ name: nameNode.text, owner: "", kind, node, nameNode, body, context: this.conditionsOf(node) });
    }
  }

  /** A prototype is part of a definition in the same file. Alone it is no symbol, so that calls lead to the code. */
  run(): Definition[] {
    this.members(this.root, { owner: "", context: [] });
    const fullName = ({ owner, name }: Definition): string => qualify(owner, name);
    const defined = new Set(this.found.filter((definition) => !this.prototypes.has(definition)).map(fullName));
    return this.found
      .filter((definition) => defined.has(fullName(definition)))
      .sort((a, b) => a.node.start - b.node.start);
  }

  private members(list: SyntaxNode, outer: Place): void {
    let access: SyntaxNode[] = [];
    let macros: SyntaxNode[] = [];
    for (const node of list.children) {
      if (node.type === "macro_use") macros.push(...this.conditionsOf(node), node);
      if (node.type === "access_label") [access, macros] = [[...this.conditionsOf(node), node], []];
      if (!node.type.endsWith("declaration")) continue;
      const place = {
        ...outer,
        context: [...new Set([...outer.context, ...access, ...macros, ...this.conditionsOf(node)])],
      };
      macros = [];
      if (node.type === "namespace_declaration") this.namespace(node, place, outer);
      else if (node.type === "type_declaration") this.type(node, place);
      else this.declaration(node, place);
    }
  }

  private namespace(node: SyntaxNode, { owner, context }: Place, outer: Place): void {
    const body = node.child("body") as SyntaxNode;
    const keyword = node.ofType("namespace");
    const title = keyword && node.children.find((child) => child.start > keyword.start && NAMES.has(child.type));
    const name = title && named(declaredName(title), owner);
    if (name) this.found.push({ ...name, kind: "module", node, body, context });
    // An unnamed namespace and `extern "C"` change the linkage of what they hold.
    const linkage = name ? [] : [keyword ?? (node.children.at(-2) as SyntaxNode)];
    this.members(body, {
      owner: name ? qualify(name.owner, name.name) : owner,
      context: [...outer.context, ...linkage],
    });
  }

  private type(node: SyntaxNode, place: Place): void {
    const body = node.child("body") as SyntaxNode;
    const keyword = node.child("keyword") as SyntaxNode;
    const kind = keyword.type === "union" ? "struct" : (keyword.type as SymbolKind);
    const { title, bases } = typeHead(node);
    const tag = title.findLast(
      (part) => NAMES.has(part.type) && part.text !== "final" && !part.text.startsWith("__packed"),
    );
    const declarators = declaratorsOf(node.children.slice(node.children.indexOf(body) + 1));
    const isTypedef = node.ofType("typedef") !== undefined;
    const titles = [...(tag ? [tag] : []), ...(isTypedef ? declarators.map(({ name }) => name) : [])];
    const names = titles.map((part) => named(declaredName(part), place.owner));
    const fields: [string, NamePath][] = [];
    for (const name of names.filter((one, index) => index === 0 || one.name !== names[0]?.name)) {
      this.found.push({ ...name, kind, node, body, context: place.context, bases, fields });
    }
    if (!isTypedef) for (const declarator of declarators) this.variable(node, declarator, place);
    const owner = names[0] ? qualify(names[0].owner, names[0].name) : place.owner;
    if (kind !== "enum") this.members(body, { owner, context: [], fields });
    else {
      const isScoped = title[0]?.text === "class" || title[0]?.type === "struct";
      for (const constant of enumerators(body, isScoped ? owner : place.owner, this.conditionsOf))
        this.found.push(constant);
    }
  }

  private declaration(node: SyntaxNode, place: Place): void {
    const { owner, context } = place;
    const alias = node.ofType("using", "concept", "namespace");
    if (alias) {
      const nameNode = alias.next;
      if (nameNode?.type === "identifier" && node.ofType("=") && alias.type !== "namespace")
        this.found.push({ name: nameNode.text, owner, kind: "type", node, nameNode, context });
      return;
    }
    for (const declarator of declaratorsOf(node.children)) {
      if (node.ofType("typedef"))
        this.found.push({ ...named(declaredName(declarator.name), owner), kind: "type", node, context });
      else if (declarator.isFunction) this.function(node, declarator, place);
      else this.variable(node, declarator, place);
    }
  }

  private function(node: SyntaxNode, { name }: Declarator, { owner, context, fields }: Place): void {
    const body = node.child("body") ?? node.ofType("block");
    const title = declaredName(name);
    const kind = fields || title.qualifier ? "method" : "function";
    const call = name.parent as SyntaxNode;
    const lacksType = node.children.every(
      (child) => child.start >= call.start || (looksLikeMacro(child) && child.type === "declarator"),
    );
    if (looksLikeMacro(name) && lacksType && title.name !== lastName(owner)) {
      // `TEST(Cart, Adds) { … }` is known by its arguments.
      if (body) this.found.push({ name: spelled(call).replaceAll(".", "::"), owner, kind, node, body, context });
      return;
    }
    const definition: Definition = {
      ...named(title, owner),
      kind,
      node,
      body: (body && node.ofType(":")) ?? body,
      context,
    };
    this.found.push(definition);
    if (!body && !node.ofType("=")) this.prototypes.add(definition);
  }

  private variable(node: SyntaxNode, { name }: Declarator, { owner, context, fields }: Place): void {
    const holder = name.parent === node ? name : (name.parent as SyntaxNode);
    const index = node.children.indexOf(holder);
    // `struct Cart;` and a lone macro declare no variable.
    if (index === 0 || /^(?:struct|class|union|enum|friend)$/.test(node.children[index - 1]?.text ?? "")) return;
    const valueType = typePath(typeBefore(node.children, index));
    const title = named(declaredName(name), owner);
    const isConstant = node.ofType("const", "constexpr") !== undefined;
    if (fields && valueType) fields.push([title.name, valueType]);
    if (fields && !(isConstant && node.ofType("static"))) return;
    const definition: Definition = { ...title, kind: isConstant ? "constant" : "variable", node, context, valueType };
    this.found.push(definition);
    if (!node.ofType("=", "block") && (fields || node.ofType("extern"))) this.prototypes.add(definition);
  }
}

/** The `#ifndef A` and `#define A` that come before all code, if their `#endif` is the file's last. */
function includeGuard(root: SyntaxNode, directives: readonly SyntaxNode[]): SyntaxNode[] {
  const [test, define] = root.children.filter((node) => !/^(?:pragma|include)$/.test(directiveName(node)));
  if (!test || !define || directiveName(define) !== "define" || define.children.length > 4) return [];
  const name = /^#(?:ifndef|if!defined)\(?(\w+)\)?$/.exec(spelled(test))?.[1];
  // `#ifndef LIMIT` around nothing but `#define LIMIT 1` gives a default.
  if (name !== define.children[2]?.text || directiveName(define.next) === "endif") return [];
  const lastEnd = directives.findLast((directive) => directiveName(directive) === "endif");
  return lastEnd && conditionFinder(directives)(lastEnd)[0] === test ? [test, define] : [];
}
