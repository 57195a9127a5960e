import type ts from "typescript-api";
import { remembered } from "../../model/memo.ts";
import type { Struct } from "../form.ts";
import { hasModifier, lineOf, type World } from "./context.ts";
import { isIndex } from "./keys.ts";
import type { Module } from "./modules.ts";
import { bindingName } from "./names.ts";

const NONE: Struct[] = [];
const WRAPPERS = ["Readonly", "Partial", "Required"];

/** The program's interfaces, object type aliases and classes. */
export class Structs {
  /** By the declaration of the type's symbol: for an alias, each of its object literals. */
  private readonly byDeclaration = new Map<ts.Node, Struct>();
  private readonly homes = new Map<Struct, Module>();
  /** Members that a class of ours defines over a library's class or interface. */
  readonly overridden = new Set<string>();

  constructor(private readonly world: World) {}

  declaredBy(declarations: readonly ts.Node[] | undefined): Struct[] {
    if (!declarations?.some((each) => this.byDeclaration.has(each))) return NONE;
    return [...new Set(declarations.flatMap((each) => this.byDeclaration.get(each) ?? []))];
  }

  /** The structs that declare a field. */
  declaring(field: ts.Symbol): Struct[] {
    const { ts } = this.world;
    return this.declaredBy(field.declarations?.map((each) => (ts.isParameter(each) ? each.parent : each).parent));
  }

  /** Finds a file's structs. Every file needs this before any type is reduced. */
  find(module: Module): void {
    const { ts } = this.world;
    const { source } = module.file;
    const found: { node: ts.NamedDeclaration; name: string; parts: ts.Node[]; depth: number }[] = [];
    const pending: [ts.Node, string, number][] = [[source, "", 0]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, prefix, depth] = next;
      const add = (declaration: ts.NamedDeclaration, parts: ts.Node[], name?: string): void => {
        const spelt = name ?? prefix + (declaration.name as ts.Identifier).text;
        if (parts.length > 0) found.push({ node: declaration, name: spelt, parts, depth });
      };
      if (module.isJavaScript)
        for (const tag of typedefsOn(ts, node)) add(tag, tag.typeExpression ? this.literalsIn(tag.typeExpression) : []);
      if (ts.isInterfaceDeclaration(node)) add(node, [node]);
      else if (ts.isTypeAliasDeclaration(node)) add(node, this.literalsIn(node.type));
      else if (!ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node)) {
        if (ts.isClassLike(node)) add(node, [node], bindingName(ts, node) ?? "class");
        const inner =
          ts.isModuleDeclaration(node) && ts.isIdentifier(node.name) ? `${prefix}${node.name.text}.` : prefix;
        ts.forEachChild(node, (child) => void pending.push([child, inner, depth + 1]));
      }
    }
    const bySymbol = new Map<unknown, Struct>();
    const counts = new Map<string, number>();
    for (const { node, name, parts } of found.sort((a, b) => a.depth - b.depth || a.node.pos - b.node.pos)) {
      const symbol = node.name && this.world.checker.getSymbolAtLocation(node.name);
      const struct = remembered(bySymbol, symbol ?? node, () => {
        const count = (counts.get(name) ?? 0) + 1;
        counts.set(name, count);
        return { name: count > 1 ? `${name}#${count}` : name, line: lineOf(node.name ?? node, source), fields: [] };
      });
      this.homes.set(struct, module);
      for (const part of parts) this.byDeclaration.set(part, struct);
    }
    module.output.structs = [...bySymbol.values()].sort((a, b) => a.line - b.line);
  }

  /** Gives every struct its fields and bases. */
  describe(): void {
    const { ts, types } = this.world;
    for (const [declaration, struct] of this.byDeclaration) {
      const module = this.homes.get(struct) as Module;
      for (const { name, node } of this.fieldsOf(declaration, module)) {
        const known = struct.fields.find((field) => field.name === name);
        const type = types.ofDeclaration(node, module);
        if (!known) struct.fields.push({ name, line: lineOf(node, module.file.source), type });
        else if (known.type !== type)
          known.type = {
            structs: [...(known.type?.structs ?? []), ...(type?.structs ?? [])],
            contains: [...(known.type?.contains ?? []), ...(type?.contains ?? [])],
          };
        // Reads of a numbered field are lowered as reads of an element.
        if (isIndex(name)) struct.exposed = true;
      }
      if (this.describesOutsideCode(declaration)) struct.exposed = true;
      if (ts.isClassLike(declaration) || ts.isInterfaceDeclaration(declaration)) this.inherit(declaration, struct);
    }
  }

  /** Marks the structs that a module's users can name. */
  expose(module: Module): void {
    const { ts, checker, types } = this.world;
    const root = checker.getSymbolAtLocation(module.file.source);
    const symbols = new Set(root ? [root] : []);
    for (const named of symbols) {
      const symbol = named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
      if (!symbol.declarations?.some((each) => this.world.modules.of(each.getSourceFile()))) continue;
      if (symbol.flags & ts.SymbolFlags.Module)
        for (const each of checker.getExportsOfModule(symbol)) symbols.add(each);
      if (!(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias))) continue;
      const type = types.of(checker.getDeclaredTypeOfSymbol(symbol));
      for (const struct of [...(type?.structs ?? []), ...(type?.contains ?? [])]) struct.exposed = true;
    }
  }

  private literalsIn(type: ts.Node): ts.Node[] {
    const { ts } = this.world;
    if (ts.isTypeLiteralNode(type) || ts.isJSDocTypeLiteral(type)) return [type];
    if (ts.isParenthesizedTypeNode(type) || ts.isJSDocTypeExpression(type)) return this.literalsIn(type.type);
    if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type))
      return type.types.flatMap((each) => this.literalsIn(each));
    const isWrapper = ts.isTypeReferenceNode(type) && WRAPPERS.includes((type.typeName as ts.Identifier).text);
    return isWrapper && type.typeArguments?.[0] ? this.literalsIn(type.typeArguments[0]) : [];
  }

  private fieldsOf(declaration: ts.Node, module: Module): { name: string; node: ts.Node }[] {
    const { ts } = this.world;
    const members = ts.isJSDocTypeLiteral(declaration)
      ? (declaration.jsDocPropertyTags ?? [])
      : (declaration as ts.ClassLikeDeclaration | ts.InterfaceDeclaration).members;
    const names = [...members].flatMap((member): ts.Node[] => {
      if (ts.isConstructorDeclaration(member))
        return member.parameters
          .filter((each) => ts.isParameterPropertyDeclaration(each, member))
          .map(({ name }) => name);
      if (ts.isPropertySignature(member) || ts.isJSDocPropertyLikeTag(member)) return [member.name];
      if (!ts.isPropertyDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword)) return [];
      return member.initializer && ts.isFunctionLike(member.initializer) ? [] : [member.name];
    });
    if (module.isJavaScript && ts.isClassLike(declaration)) names.push(...this.assignedFields(declaration));
    return names.flatMap((node) => {
      const { text } = (
        ts.isComputedPropertyName(node) && ts.isStringLiteralLike(node.expression) ? node.expression : node
      ) as Partial<ts.Identifier>;
      return text === undefined ? [] : [{ name: text, node }];
    });
  }

  /** In JavaScript, `this.name = …` declares a field. */
  private assignedFields(declaration: ts.ClassLikeDeclaration): ts.Node[] {
    const { ts, checker } = this.world;
    const members = checker.getTypeAtLocation(declaration).getSymbol()?.members?.values() ?? [];
    return [...members].flatMap(({ flags, valueDeclaration: first }) => {
      const isData = flags & ts.SymbolFlags.Property && !(flags & (ts.SymbolFlags.Method | ts.SymbolFlags.Accessor));
      if (!isData || !first || !ts.isBinaryExpression(first) || ts.isFunctionLike(first.right)) return [];
      return ts.isPropertyAccessExpression(first.left) ? [first.left.name] : [];
    });
  }

  private describesOutsideCode(declaration: ts.Node): boolean {
    const { ts } = this.world;
    if (ts.isClassLike(declaration) && declaration.getSourceFile().isDeclarationFile) return true;
    const isAmbient = (node: ts.Node): boolean =>
      (ts.isModuleDeclaration(node) && (ts.isStringLiteral(node.name) || node.name.text === "global")) ||
      (ts.isClassLike(node) && hasModifier(node, ts.SyntaxKind.DeclareKeyword));
    if (ts.findAncestor(declaration, isAmbient)) return true;
    const merged = ts.isInterfaceDeclaration(declaration)
      ? this.world.checker.getSymbolAtLocation(declaration.name)
      : undefined;
    return merged?.declarations?.some((each) => !this.world.modules.of(each.getSourceFile())) ?? false;
  }

  private inherit(declaration: ts.ClassLikeDeclaration | ts.InterfaceDeclaration, struct: Struct): void {
    const { ts, checker, types } = this.world;
    for (const parent of declaration.heritageClauses?.flatMap((clause) => clause.types) ?? []) {
      const type = checker.getTypeAtLocation(parent);
      const bases = (types.of(type)?.structs ?? []).filter((base) => base !== struct);
      if (bases.length > 0) struct.bases = [...new Set([...(struct.bases ?? []), ...bases])];
      if (!ts.isClassLike(declaration)) continue;
      for (const { name } of declaration.members) {
        const text = name && ts.isIdentifier(name) ? name.text : "";
        for (const inherited of types.property(type, text)?.declarations ?? [])
          if (types.isStandard(inherited) && ts.isInterfaceDeclaration(inherited.parent))
            this.overridden.add(`${inherited.parent.name.text.replace("Readonly", "")}.${text}`);
      }
    }
  }
}

function typedefsOn(ts: World["ts"], node: ts.Node): ts.JSDocTypedefTag[] {
  // The public ways to a node's comments give only the last one.
  const comments = (node as { jsDoc?: ts.JSDoc[] }).jsDoc ?? [];
  return comments.flatMap(({ tags }) => tags?.filter(ts.isJSDocTypedefTag).filter(({ name }) => name) ?? []);
}
