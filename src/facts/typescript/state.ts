import type ts from "typescript-api";
import type { Call } from "../form.ts";
import type { Context } from "./context.ts";
import { dottedName, unwrapped } from "./names.ts";

/**
 * The config's entry for a callee. `store.get` matches by the receiver's name or by its type's, and `load` matches any
 * function or method of that name.
 */
export function stateAccess(cx: Context, expression: ts.Expression): Call["state"] {
  const { ts, opened } = cx.world;
  if (opened.state.read.length + opened.state.write.length === 0) return undefined;
  const callee = unwrapped(ts, expression);
  const receiver = ts.isPropertyAccessExpression(callee) ? callee.expression : undefined;
  const method = ts.isPropertyAccessExpression(callee) ? callee.name.text : dottedName(ts, callee);
  for (const access of ["read", "write"] as const)
    for (const entry of opened.state[access]) {
      const dot = entry.lastIndexOf(".");
      if (entry.slice(dot + 1) !== method) continue;
      if (dot < 0) return { access, name: "state" };
      const name = entry.slice(0, dot);
      if (receiver && isCalled(cx, receiver, method, name)) return { access, name };
    }
  return undefined;
}

function isCalled(cx: Context, receiver: ts.Expression, method: string, name: string): boolean {
  const { ts, types } = cx.world;
  if (`.${dottedName(ts, receiver)}`.replaceAll("#", "").endsWith(`.${name}`)) return true;
  const declared = types.raw(receiver);
  const type = declared.isUnion() ? declared.getNonNullableType() : declared;
  if (type.getSymbol()?.name === name || type.aliasSymbol?.name === name) return true;
  const structs = new Set(types.of(type)?.structs);
  for (const struct of structs) for (const base of struct.bases ?? []) structs.add(base);
  const owners = types
    .property(type, method)
    ?.declarations?.map(({ parent }) => (parent as ts.ClassDeclaration).name?.text);
  return [...structs].some((struct) => struct.name === name) || (owners?.includes(name) ?? false);
}
