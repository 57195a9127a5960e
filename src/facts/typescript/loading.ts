import type ts from "typescript-api";
import { folderOf, joinPath } from "../../model/paths.ts";
import type { Expr } from "../form.ts";
import type { Builder } from "./builder.ts";
import { at, type Context, lineOf } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { dottedName, unwrapped } from "./names.ts";
import { meaningOfName } from "./references.ts";

const LOADS_BY_PATTERN = /^(?:import\.meta\.glob(?:Eager)?|require\.context)$/;
/** A test's way to load a module, or to put other code in its place. */
const MOCKS = /^(?:jest|vi|mock)\.(?:mock|doMock|module|requireActual|importActual|unstable_mockModule)$/;

/** `import(…)`, `require(…)` and their kin. Undefined for any other call. */
export function lowerLoad(cx: Context, node: ts.CallExpression): Expr | undefined {
  const { ts, modules } = cx.world;
  const callee = node.expression;
  const isImport = callee.kind === ts.SyntaxKind.ImportKeyword;
  const isOfMeta = ts.isPropertyAccessExpression(callee) && ts.isMetaProperty(callee.expression);
  const name = isOfMeta ? `import.meta.${callee.name.text}` : (dottedName(ts, callee) ?? "");
  const [first] = node.arguments;
  if (!first) return undefined;
  const specifier = unwrapped(ts, first);
  const literal = ts.isStringLiteralLike(specifier) ? specifier.text : undefined;
  if (LOADS_BY_PATTERN.test(name)) mayLoad(cx, node, literal?.replace(/[*{[].*$/, "") ?? "");
  const mocked = literal !== undefined && MOCKS.test(name) ? modules.target(literal, cx.module) : undefined;
  if (mocked) modules.exposed.add(mocked);
  if (!isImport && !(name === "require" && isRequire(cx))) return undefined;

  const b = at(cx, node);
  if (literal !== undefined) {
    const load = (inner: Builder): Expr => loaded(cx, inner, literal, node);
    return isImport ? b.promise(load) : load(b);
  }
  mayLoad(cx, node, fixedStart(cx, specifier));
  return b.escape(
    isImport ? "import" : "require",
    node.arguments.map((each) => lowerExpression(cx, each)),
  );
}

function isRequire(cx: Context): boolean {
  const meaning = meaningOfName(cx, "require");
  if (meaning.kind !== "variable") return true;
  return /\bcreateRequire\b/.test(cx.module.file.source.text);
}

function loaded(cx: Context, b: Builder, specifier: string, node: ts.CallExpression): Expr {
  const { ts, modules } = cx.world;
  const holder = ts.isAwaitExpression(node.parent) ? node.parent.parent : node.parent;
  const pattern =
    ts.isVariableDeclaration(holder) && ts.isObjectBindingPattern(holder.name) ? holder.name.elements : [];
  const taken = ts.isPropertyAccessExpression(holder)
    ? [holder.name]
    : pattern.map((each) => each.propertyName ?? each.name);
  const names = taken.filter(ts.isIdentifier).map(({ text }) => text);
  for (const name of names.length > 0 ? names : ["*"])
    cx.module.reach(modules.packageName(specifier, cx.module), name, node);

  const target = modules.target(specifier, cx.module);
  if (!target || target.file.source.isDeclarationFile) return b.unseen(specifier.replace(/^node:/, ""));
  const isWrapped = !target.isEsModule && node.expression.kind === ts.SyntaxKind.ImportKeyword;
  if (!isWrapped) return modules.whole(target, b);
  return b.record([{ spread: modules.whole(target, b) }, { key: "default", value: modules.whole(target, b) }]);
}

/** The text that a computed specifier certainly starts with. */
function fixedStart(cx: Context, node: ts.Expression): string {
  const { ts } = cx;
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isTemplateExpression(node)) return node.head.text;
  const isSum = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
  return isSum ? fixedStart(cx, node.left) : "";
}

/** A computed specifier can load any file whose path starts as it does. */
function mayLoad({ world, module }: Context, node: ts.Node, start: string): void {
  const isLibrary = /^(?:node:|[a-z][\w-]*\/|@[\w-]+\/)/.test(start) && !start.startsWith("src/");
  if (isLibrary) return;
  const prefix = start.startsWith(".") ? joinPath(folderOf(module.file.path), start) : "";
  module.output.computedImports ??= [];
  module.output.computedImports.push({ prefix, line: lineOf(node, module.file.source) });
  for (const each of world.modules.all) if (each.file.path.startsWith(prefix)) world.modules.exposed.add(each);
}
