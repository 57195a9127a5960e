import type ts from "typescript-api";
import type { Context } from "../context.ts";
import { unwrapped } from "../names.ts";
import { meaningOf, meaningOfName, outsideName } from "../references.ts";
import { library, type Model, type Models, named } from "./model.ts";

const EFFECT = { effect: true, varies: true, gives: "fresh" } as const;

/** A function in the arguments would be called back, which these models do not say. */
function takesOnlyData(nodes: readonly ts.Expression[], { ts, world }: Context): boolean {
  return nodes.every((node) => !ts.isFunctionLike(node) && world.types.raw(node).getCallSignatures().length === 0);
}

function sending(...uses: ("value" | "sent" | "deep")[]): Model {
  return { ...library(uses, EFFECT), arity: 4, applies: takesOnlyData };
}

export const BOUNDARY_FUNCTIONS: Models = {
  ...named("Response.json import:next/server.NextResponse.json", sending("sent", "deep")),
  ...named("postMessage self.postMessage", sending("sent", "value")),
  ...named("send", sending("sent", "value"), "process."),
  ...named("post put patch", { ...sending("value", "sent"), arity: 2 }, "import:axios."),
};

/** For each library, the methods of its objects that send their arguments to a client or another process. */
const SENDERS: [RegExp, string[]][] = [
  [/^(?:express|express-serve-static-core|next|@vercel\/node|restify)$/, ["json", "jsonp", "send"]],
  [/^fastify$/, ["send"]],
  [/^hono$/, ["json"]],
  [/^socket\.io(?:-client)?$/, ["emit"]],
  [/^electron$/, ["send", "invoke"]],
  [/^(?:worker_threads|child_process|cluster|node|dom)$/, ["postMessage", "send"]],
];
const SENDING_METHODS = new Set(SENDERS.flatMap(([, methods]) => methods));
const sendsArguments: Model = {
  ...sending("value", "sent"),
  applies: (nodes, cx) => nodes.length > 0 && takesOnlyData(nodes, cx),
};

/** The model of `response.json(body)` and its kin. */
export function boundaryMethod(cx: Context, receiver: ts.Expression, method: string): Model | undefined {
  if (!SENDING_METHODS.has(method)) return undefined;
  const { ts, types } = cx.world;
  const type = types.raw(receiver);
  const declaration = types.property(type, method)?.declarations?.[0];
  const origin = declaration
    ? libraryDeclaring(cx, declaration)
    : type.flags & ts.TypeFlags.Any
      ? libraryBehind(cx, receiver, 0)
      : undefined;
  const isSender = SENDERS.some(([pattern, methods]) => pattern.test(origin ?? "") && methods.includes(method));
  return isSender ? sendsArguments : undefined;
}

function libraryDeclaring(cx: Context, declaration: ts.Node): string | undefined {
  if (cx.world.types.isStandard(declaration)) return "dom";
  return /.*\/node_modules\/(?:@types\/)?((?:@[^/]+\/)?[^/]+)/.exec(declaration.getSourceFile().fileName)?.[1];
}

/** Without a library's types: the library that made a value, that declares its type, or that passes it to a callback. */
function libraryBehind(cx: Context, expression: ts.Expression, depth: number): string | undefined {
  const { ts } = cx;
  const node = unwrapped(ts, expression);
  const packageOf = (name: string | undefined): string | undefined =>
    /^import:((?:@[^/]+\/)?(?:socket\.io[^/.]*|[^/.]+))/.exec(name ?? "")?.[1];
  const direct = packageOf(outsideName(cx, node));
  if (direct || depth > 8) return direct;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const specifier = (node.expression as ts.Identifier).text === "require" ? node.arguments?.[0] : undefined;
    if (specifier && ts.isStringLiteralLike(specifier)) return specifier.text;
    const callee = node.expression;
    return libraryBehind(cx, ts.isPropertyAccessExpression(callee) ? callee.expression : callee, depth + 1);
  }
  const meaning = meaningOf(cx, node);
  const declaration = meaning?.kind === "variable" ? meaning.declaration : undefined;
  if (!declaration || declaration.getSourceFile() !== cx.module.file.source) return undefined;
  if (ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const)
    return declaration.initializer && libraryBehind(cx, declaration.initializer, depth + 1);
  if (!ts.isParameter(declaration)) return undefined;
  if (declaration.type && ts.isTypeReferenceNode(declaration.type)) {
    const { typeName } = declaration.type;
    const imported = meaningOfName(
      cx,
      ((ts.isQualifiedName(typeName) ? typeName.left : typeName) as ts.Identifier).text ?? "",
    );
    return imported.kind === "outside" ? imported.from : undefined;
  }
  const call = declaration.parent.parent;
  return ts.isCallExpression(call) && call.expression !== (declaration.parent as ts.Node)
    ? libraryBehind(cx, call, depth + 1)
    : undefined;
}
