import type ts from "typescript-api";
import type { Expr } from "../form.ts";
import { bind } from "./assignments.ts";
import type { Builder } from "./builder.ts";
import { at, type Context, hasModifier } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { memberKey } from "./keys.ts";
import { lowerIdentifier, meaningOfName, readMeaning } from "./references.ts";
import { declareBody, declareName, hoistedVariables, holdsValues, namesDeclaredBy, Scope } from "./scope.ts";
import { lowerStatements } from "./statements.ts";

type Container = ts.EnumDeclaration | ts.ModuleDeclaration;

/** Makes the object, unless an earlier declaration of the same name has. Gives a way to it. */
function openContainer(cx: Context, b: Builder, node: Container): (here: Builder) => Expr {
  const meaning = meaningOfName(cx, node.name.text);
  if (meaning.kind === "variable" && meaning.declaration === node) b.step(b.declare(meaning.variable, b.record([])));
  return (here) => readMeaning(cx, here, meaning);
}

export function lowerEnum(outer: Context, node: ts.EnumDeclaration): Expr {
  const b = at(outer, node);
  const object = openContainer(outer, b, node);
  const cx = { ...outer, scope: new Scope(outer.scope) };
  for (const member of node.members) {
    const key = memberKey(cx, member.name);
    const constant = cx.world.checker.getConstantValue(member);
    const { initializer } = member;
    const value = b.hold(
      constant === undefined && initializer ? lowerExpression(cx, initializer) : b.literal(constant),
    );
    b.step(b.set(object(b), key, value()));
    if (typeof key !== "string") continue;
    cx.scope.names.set(key, { kind: "member", object, key });
    if (typeof constant !== "string") b.step(b.add(object(b), b.literal(key)));
  }
  return b.done(b.literal());
}

export function lowerNamespace(outer: Context, node: ts.ModuleDeclaration): Expr | undefined {
  const { ts } = outer;
  const { body } = node;
  if (!body || !holdsValues(ts, node)) return undefined;
  const b = at(outer, node);
  const blocks = outer.world.checker.getSymbolAtLocation(node.name)?.declarations?.filter(ts.isModuleDeclaration) ?? [];
  const exported = exportedNames(outer, node);
  const isMutable = ({ parent }: ts.Identifier): boolean =>
    (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) &&
    !(ts.getCombinedNodeFlags(parent) & ts.NodeFlags.Const);
  // Made in one piece where that is possible, since a field that is set later looks like state.
  const meaning = meaningOfName(outer, node.name.text);
  const isAlone = meaning.kind === "variable" && meaning.declaration === node && blocks.length <= 1;
  const isFixed = isAlone && !exported.some(isMutable) && !body.getText().includes(`${node.name.text}.`);
  const object = isFixed ? (here: Builder): Expr => readMeaning(outer, here, meaning) : openContainer(outer, b, node);
  // What any block of this namespace exports is in scope in all of them.
  const shared = new Scope(outer.scope);
  for (const { text } of [node, ...blocks].flatMap((block) => exportedNames(outer, block)))
    shared.names.set(text, { kind: "member", object, key: text });

  const cx = { ...outer, scope: new Scope(shared) };
  const statements = ts.isModuleBlock(body) ? body.statements : [body as ts.ModuleDeclaration];
  if (ts.isModuleBlock(body)) declareBody(cx, statements);
  else declareName(cx, (body as ts.ModuleDeclaration).name as ts.Identifier);
  // An exported variable that can change lives only in the object, where others assign it.
  for (const name of exported.filter(isMutable)) cx.scope.names.delete(name.text);
  for (const step of [...hoistedVariables(ts, cx.scope, b), ...lowerStatements(cx, statements)]) b.step(step);
  const entries = exported
    .filter((name) => !isMutable(name))
    .map((name) => ({ key: name.text, value: lowerIdentifier(cx, name) }));
  if (isFixed) return b.done(b.declare(meaning.variable, b.record(entries)));
  for (const { key, value } of entries) b.step(b.set(object(b), key, value));
  const mergesAcrossBlocks = blocks.length > 1 && exported.some(({ parent }) => ts.isModuleDeclaration(parent));
  return b.done(mergesAcrossBlocks ? b.escape("merged namespaces", [object(b)]) : b.literal());
}

function exportedNames({ ts }: Context, { body }: ts.ModuleDeclaration): ts.Identifier[] {
  if (!body || !ts.isModuleBlock(body)) return body ? namesDeclaredBy(ts, body) : [];
  return body.statements
    .filter((statement) => hasModifier(statement, ts.SyntaxKind.ExportKeyword))
    .flatMap((statement) => namesDeclaredBy(ts, statement));
}

/** `import Name = Outer.Inner`. */
export function lowerAlias(cx: Context, { name, moduleReference }: ts.ImportEqualsDeclaration): Expr | undefined {
  if (cx.ts.isExternalModuleReference(moduleReference)) return undefined;
  const b = at(cx, name);
  const follow = (path: ts.EntityName): Expr =>
    cx.ts.isIdentifier(path) ? lowerIdentifier(cx, path) : b.get(follow(path.left), path.right.text);
  return bind(cx, name, follow(moduleReference));
}
