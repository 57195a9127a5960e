import type ts from "typescript-api";
import { remembered } from "../../model/memo.ts";
import { lineOf, type World } from "./context.ts";
import { ExportSyntax, keyText } from "./export-syntax.ts";
import { specifiersOf } from "./module-syntax.ts";
import type { Module } from "./modules.ts";
import { dottedName } from "./names.ts";

/** A part of another package: `["a", "b"]` is `b` of its export `a`, and `[]` is all of it. */
export interface Part {
  target: string;
  path: string[];
  line: number;
}

/** Besides the part itself, it takes nothing, perhaps any member, or every member. */
export type Extent = "named" | "any" | "every";

export interface Handover extends Part {
  /** Where among the file's exports the part is put. */
  at: string[];
  /** Its members are put there one by one: certainly, as by `export *`, or perhaps, by code that was not understood. */
  spread?: "certain" | "possible";
}

/** What a file does with the packages that it loads. */
export interface Dealings {
  takings: (Part & { extent: Extent })[];
  handovers: Handover[];
  /** The names that it exports one by one, types included. */
  names: Set<string>;
  /** The packages that its own code uses, or that it loads for their effects. */
  used: Set<string>;
}

/** An expression that holds a part, under the keys `at`. */
type Held = Handover;

const INTEROP = /(?:^|\.)(?:__import(?:Star|Default)|_interopRequire(?:Wildcard|Default)|__toESM|freeze)$/;
const STAR_HELPER = /(?:^|\.)(?:__exportStar|__export|__reExport)$/;
/** Aliases of aliases are followed this far, and then count as a use of the whole. */
const MOST_ALIASES = 20;

export function dealingsOf(world: World, module: Module): Dealings {
  return new Reader(world, module).dealings;
}

/** Follows each load through the file's syntax, to where it is used or exported. */
class Reader {
  readonly dealings: Dealings;
  private readonly ts: World["ts"];
  private readonly syntax: ExportSyntax;
  private readonly taken = new Set<string>();
  private readonly bound = new Map<ts.Node, Set<string>>();
  private aliases = 0;

  constructor(
    private readonly world: World,
    private readonly module: Module,
  ) {
    this.ts = world.ts;
    this.syntax = new ExportSyntax(world, module.file.source);
    this.dealings = { takings: [], handovers: [], names: this.syntax.names, used: new Set() };
    for (const specifier of new Set([...specifiersOf(module), ...this.syntax.required])) this.load(specifier);
  }

  private load(specifier: ts.StringLiteralLike): void {
    const { ts, module } = this;
    const target = this.world.modules.packageName(specifier.text, module);
    const part = (node: ts.Node, ...path: string[]): Held => {
      return { target, path, at: [], line: lineOf(node, module.file.source) };
    };
    const { parent } = specifier;
    if (ts.isExportDeclaration(parent)) {
      const clause = parent.exportClause;
      if (!clause) this.handOver({ ...part(specifier), spread: "certain" }, []);
      else if (ts.isNamespaceExport(clause)) this.handOver(part(clause), [clause.name.text]);
      else
        for (const each of clause.elements)
          this.handOver(part(each, (each.propertyName ?? each.name).text), [each.name.text]);
    } else if (ts.isImportDeclaration(parent) || ts.isJSDocImportTag(parent)) {
      const { name, namedBindings } = parent.importClause ?? {};
      if (name) this.bind(name, part(name, "default"));
      if (namedBindings && ts.isNamespaceImport(namedBindings)) this.bind(namedBindings.name, part(namedBindings));
      else
        for (const each of namedBindings?.elements ?? [])
          this.bind(each.name, part(each, (each.propertyName ?? each.name).text));
      if (!parent.importClause) this.use(part(specifier), "named");
    } else if (ts.isImportTypeNode(parent.parent)) {
      const path = parent.parent.qualifier?.getText(module.file.source).split(/\s*\.\s*/) ?? [];
      this.follow(parent.parent, part(specifier, ...path));
    } else this.follow(parent, part(specifier));
  }

  private take({ target, path, line }: Held, extent: Extent): void {
    const key = [target, extent, ...path].join("\0");
    if (!this.taken.has(key)) this.dealings.takings.push({ target, path, line, extent });
    this.taken.add(key);
  }

  private use(held: Held, extent: Extent): void {
    this.take(held, extent);
    this.dealings.used.add(held.target);
    if (extent === "any" && held.path.length === 0 && !this.module.isEsModule)
      this.dealings.handovers.push({ ...held, at: [], spread: "possible" });
  }

  private handOver(held: Held, at: string[]): void {
    this.take(held, "every");
    this.dealings.handovers.push({ ...held, at: [...at, ...held.at] });
    // An object's methods can use its members.
    if (at.length > 0 && held.at.length > 0) this.dealings.used.add(held.target);
  }

  private bind(name: ts.BindingName, held: Held, declaration: ts.Node = name.parent): void {
    const { ts } = this;
    if (ts.isArrayBindingPattern(name) || this.aliases > MOST_ALIASES) this.use(held, "any");
    else if (ts.isObjectBindingPattern(name)) {
      for (const each of name.elements) {
        const key = each.dotDotDotToken ? undefined : keyText(ts, each.propertyName ?? each.name);
        const member = key === undefined ? undefined : memberOf(held, key);
        if (member) this.bind(each.name, member);
        else if (each.dotDotDotToken) this.bind(each.name, held);
        else if (key === undefined) this.use(held, "any");
      }
    } else {
      const known = remembered(this.bound, declaration, () => new Set<string>());
      const key = JSON.stringify([held.target, held.path, held.at]);
      if (known.has(key)) return;
      // A loop such as `node = node.next` would make ever longer paths.
      if (known.size > 0 && held.path.length + held.at.length > 2 && this.aliases > 0)
        return void this.use(held, "any");
      known.add(key);
      this.take(held, "named");
      const exported = this.syntax.placeOfDeclaration(declaration);
      if (exported) this.handOver(held, exported);
      this.aliases++;
      for (const mention of this.syntax.mentionsOf(name.text, declaration)) this.follow(mention, held);
      this.aliases--;
    }
  }

  private follow(node: ts.Node, held: Held): void {
    const { ts } = this;
    const { parent } = node;
    const key = this.syntax.keyReadFrom(node);
    const exported = this.syntax.placeOfValue(node);
    const property = this.syntax.propertyHolding(node);
    if (exported) {
      this.handOver(held, exported);
      // As in `exports.a = exports.b = x`.
      if (ts.isBinaryExpression(parent) && !ts.isExpressionStatement(parent.parent)) this.follow(parent, held);
    } else if (key !== undefined) this.followMember(parent, key, held);
    else if (property) this.follow(property.object, { ...held, at: [property.key, ...held.at] });
    else if (this.syntax.isGivenBy(parent, node)) this.follow(parent, held);
    else if (ts.isSpreadAssignment(parent)) this.follow(parent.parent, spread(held));
    else if (ts.isVariableDeclaration(parent) || ts.isImportEqualsDeclaration(parent)) this.bind(parent.name, held);
    else if (ts.isTypeAliasDeclaration(parent) && !parent.typeParameters) this.bind(parent.name, held);
    else if (ts.isCallExpression(parent) && parent.expression !== node) this.followArgument(parent, node, held);
    else if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
      const declaration = ts.isIdentifier(parent.left) ? this.syntax.declarationOf(parent.left) : undefined;
      if (parent.left === node) return;
      if (declaration) this.bind(parent.left as ts.Identifier, held, declaration);
      else this.use(held, "any");
      if (!ts.isExpressionStatement(parent.parent)) this.follow(parent, held);
    } else {
      const isCalled = (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === node;
      this.use(held, isCalled || ts.isExpressionStatement(parent) ? "named" : "any");
    }
  }

  private followMember(access: ts.Node, key: string, held: Held): void {
    const { ts } = this;
    const isOfPromise = ["then", "catch", "finally"].includes(key) && held.path.length + held.at.length === 0;
    if (!isOfPromise) {
      const member = memberOf(held, key);
      if (member) this.follow(access, member);
      else this.dealings.used.add(held.target);
      return;
    }
    const [callback] = key === "then" && ts.isCallExpression(access.parent) ? access.parent.arguments : [];
    const [first] = callback && ts.isFunctionLike(callback) ? callback.parameters : [];
    if (first && !first.dotDotDotToken) this.bind(first.name, held);
    else this.use(held, "any");
  }

  private followArgument(call: ts.CallExpression, argument: ts.Node, held: Held): void {
    const callee = dottedName(this.ts, call.expression) ?? "";
    const [first] = call.arguments as unknown as [ts.Expression];
    const onto = callee === "Object.assign" ? this.syntax.placeOfTarget(first) : undefined;
    if (STAR_HELPER.test(callee)) this.handOver(spread(held), []);
    else if (onto) this.handOver(spread(held), onto);
    else if (INTEROP.test(callee)) this.follow(call, held);
    else if (callee === "Object.assign" && (first === argument || this.ts.isObjectLiteralExpression(first)))
      this.follow(call, spread(held));
    else this.use(held, "any");
  }
}

function spread(held: Held): Held {
  return held.at.length > 0 ? held : { ...held, spread: "certain" };
}

/** Undefined if the part is under another key. */
function memberOf(held: Held, key: string): Held | undefined {
  if (held.at.length === 0) return { ...held, path: [...held.path, key], spread: undefined };
  return held.at[0] === key ? { ...held, at: held.at.slice(1) } : undefined;
}
