import type ts from "typescript-api";
import type { Expr, Fn, Variable } from "../form.ts";
import type { Builder } from "./builder.ts";
import { endLineOf, hasModifier, lineOf, type World } from "./context.ts";
import type { Module } from "./modules.ts";
import type { Compiler } from "./opened.ts";

/** What a name stands for. */
export type Meaning =
  | VariableMeaning
  /** Resolved when it is used, since modules import each other in cycles. */
  | { kind: "import"; resolve(): Meaning }
  | { kind: "namespace"; module: Module }
  /** A field of an object: an export of a CommonJS module, or of a TypeScript namespace. */
  | { kind: "member"; object(b: Builder): Expr; key: string }
  | { kind: "value"; value(b: Builder): Expr }
  /** A global, or an export of the library `from`. */
  | { kind: "outside"; name: string; from?: string };

export interface VariableMeaning {
  kind: "variable";
  variable: Variable;
  declaration?: ts.Node;
  /** It exists before its declaration runs, which is then a plain assignment. */
  isHoisted?: boolean;
  isUsed?: boolean;
}

export class Scope {
  readonly names = new Map<string, Meaning>();

  constructor(readonly outer?: Scope) {}

  find(name: string): Meaning | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.outer) {
      const meaning = scope.names.get(name);
      if (meaning) return meaning;
    }
    return undefined;
  }

  visible(): Meaning[] {
    return [...this.names.values(), ...(this.outer?.visible() ?? [])];
  }
}

/** Where declarations go. */
export interface Place {
  world: World;
  module: Module;
  scope: Scope;
  fn: Fn;
}

/** The names that a declaration or a pattern binds. */
export function boundNames(ts: Compiler, name: ts.BindingName): ts.Identifier[] {
  if (ts.isIdentifier(name)) return [name];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(ts, element.name) : []));
}

export function declareName(place: Place, name: ts.Identifier): VariableMeaning {
  const { world, module, scope, fn } = place;
  const { source } = module.file;
  const declaration = name.parent;
  const variable: Variable = { name: name.text, line: lineOf(name, source), owner: fn };
  if (scope === module.scope) variable.binding = { name: name.text, endLine: endLineOf(declaration, source) };
  const { ts } = world;
  if (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) || ts.isBindingElement(declaration))
    variable.type = world.types.ofDeclaration(name, module);
  if (variable.type?.primitive && ts.isParameter(declaration)) variable.domain = world.types.domainOf(declaration);
  const meaning: VariableMeaning = { kind: "variable", variable, declaration };
  scope.names.set(name.text, meaning);
  return meaning;
}

export function isBlockScoped(ts: Compiler, list: ts.VariableDeclarationList): boolean {
  return (list.flags & ts.NodeFlags.BlockScoped) !== 0;
}

/** The values that a statement declares. An ambient declaration only describes a value from elsewhere. */
export function namesDeclaredBy(ts: Compiler, statement: ts.Node): ts.Identifier[] {
  if (hasModifier(statement, ts.SyntaxKind.DeclareKeyword)) return [];
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.flatMap(({ name }) => boundNames(ts, name));
  const isValue =
    (ts.isFunctionDeclaration(statement) && statement.body) ||
    ts.isClassDeclaration(statement) ||
    ts.isEnumDeclaration(statement) ||
    (ts.isImportEqualsDeclaration(statement) && !ts.isExternalModuleReference(statement.moduleReference)) ||
    (ts.isModuleDeclaration(statement) && holdsValues(ts, statement));
  const { name } = statement as ts.NamedDeclaration;
  return isValue && name && ts.isIdentifier(name) ? [name] : [];
}

export function holdsValues(ts: Compiler, { body }: ts.ModuleDeclaration): boolean {
  if (!body || !ts.isModuleBlock(body))
    return body !== undefined && ts.isModuleDeclaration(body) && holdsValues(ts, body);
  return body.statements.some(
    (each) =>
      !ts.isInterfaceDeclaration(each) &&
      !ts.isTypeAliasDeclaration(each) &&
      !hasModifier(each, ts.SyntaxKind.DeclareKeyword) &&
      (!ts.isModuleDeclaration(each) || holdsValues(ts, each)),
  );
}

/** Declares what a block's own statements scope to it. */
export function declareLexical(place: Place, statements: readonly ts.Statement[], isFunctionBody = false): void {
  const { ts } = place.world;
  for (const statement of statements) {
    if (ts.isVariableStatement(statement) && !isBlockScoped(ts, statement.declarationList)) continue;
    if (ts.isFunctionDeclaration(statement) && place.module.isSloppy && !isFunctionBody) continue;
    for (const name of namesDeclaredBy(ts, statement)) if (!place.scope.names.has(name.text)) declareName(place, name);
  }
}

/** Declares everything that a function's or a file's body scopes to it, `var`s in inner blocks included. */
export function declareBody(place: Place, statements: readonly ts.Statement[]): void {
  const { ts } = place.world;
  declareLexical(place, statements, true);
  const hoist = (name: ts.Identifier, isInitialisedOnce: boolean): void => {
    const known = place.scope.names.get(name.text);
    if (!known) declareName(place, name).isHoisted = !isInitialisedOnce;
    else if (known.kind === "variable") known.isHoisted = true;
  };
  const visit = (node: ts.Node, depth: number): void => {
    if (ts.isVariableDeclarationList(node)) {
      if (isBlockScoped(ts, node) || hasModifier(node.parent, ts.SyntaxKind.DeclareKeyword)) return;
      const isOutermost = depth === 1 && ts.isVariableStatement(node.parent);
      for (const { name, initializer } of node.declarations)
        for (const each of boundNames(ts, name))
          hoist(each, isOutermost && initializer !== undefined && !isReadEarly(ts, each, initializer, statements));
    } else if (ts.isFunctionDeclaration(node)) {
      if (depth > 0 && node.name && place.module.isSloppy) hoist(node.name, false);
    } else if (
      !ts.isExpression(node) &&
      !ts.isClassLike(node) &&
      !ts.isModuleDeclaration(node) &&
      !isTypeOnly(ts, node)
    )
      ts.forEachChild(node, (child) => visit(child, depth + 1));
  };
  for (const statement of statements) visit(statement, 0);
}

/** Whether a statement before `var name = literal` mentions the name, or calls a function that does. */
function isReadEarly(ts: Compiler, name: ts.Identifier, value: ts.Expression, all: readonly ts.Statement[]): boolean {
  if (!ts.isLiteralExpression(value) && value.kind !== ts.SyntaxKind.TrueKeyword) return false;
  const functions = all.filter(ts.isFunctionDeclaration);
  const entered = new Set<ts.Node>();
  const reads = (node: ts.Node): boolean => {
    if (ts.isIdentifier(node)) return node.text === name.text;
    if (ts.isFunctionLike(node)) return false;
    const called = ts.isCallExpression(node) && ts.isIdentifier(node.expression) ? node.expression.text : undefined;
    const body = called === undefined ? undefined : functions.find((each) => each.name?.text === called)?.body;
    if (body && !entered.has(body) && entered.add(body) && reads(body)) return true;
    return ts.forEachChild(node, reads) === true;
  };
  return all.slice(0, MOST_EARLY_STATEMENTS).some((statement) => statement.end <= name.pos && reads(statement));
}

const MOST_EARLY_STATEMENTS = 50;

function isTypeOnly(ts: Compiler, node: ts.Node): boolean {
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
}

/** Gives `undefined` to the variables that can be read before their declarations run. */
export function hoistedVariables(ts: Compiler, scope: Scope, b: Builder): Expr[] {
  return [...scope.names.values()].flatMap((each) =>
    each.kind === "variable" && each.isHoisted && !isParameter(ts, each.declaration)
      ? [b.declare(each.variable, b.literal())]
      : [],
  );
}

function isParameter(ts: Compiler, declaration: ts.Node | undefined): boolean {
  if (declaration && ts.isBindingElement(declaration)) return isParameter(ts, declaration.parent.parent);
  return declaration !== undefined && ts.isParameter(declaration);
}
