import type { Expression, Literal, Pattern } from "../../../src/facts/bosatsu/core.ts";

/** The core as one line, with every grouping shown. */
export function printed(expression: Expression): string {
  const all = (parts: (Expression | undefined)[]) => parts.map((part) => (part ? printed(part) : "_")).join(", ");
  switch (expression.kind) {
    case "literal":
      return literal(expression.literal);
    case "local":
      return expression.local.name;
    case "global":
      return expression.global.name;
    case "constructor":
      return `&${expression.of.name}`;
    case "construct": {
      const base = expression.base ? ` ..${printed(expression.base)}` : "";
      return expression.of.name + (expression.args.length > 0 ? `(${all(expression.args)}${base})` : "");
    }
    case "call":
      return `${printed(expression.callee)}(${all(expression.args)})`;
    case "lambda":
      return `<${expression.params.map((param) => pattern(param.pattern)).join(", ")} => ${printed(expression.body)}>`;
    case "block":
      return `{${expression.bindings.map((each) => `${pattern(each.pattern)} = ${printed(each.value)}; `).join("")}${printed(expression.result)}}`;
    case "match": {
      const branches = expression.branches.map(
        (each) => `${pattern(each.pattern)}${each.guard ? ` if ${printed(each.guard)}` : ""}: ${printed(each.body)}`,
      );
      return `${printed(expression.subject)}?{${branches.join("; ")}}`;
    }
    case "list":
      return `[${expression.items.map(({ value, splice }) => (splice ? "*" : "") + printed(value)).join(", ")}]`;
    case "interpolation":
      return expression.parts
        .map((part) => (typeof part === "string" ? `'${part}'` : `${part.type}:${printed(part.value)}`))
        .join("~");
  }
}

function literal({ type, value }: Literal): string {
  if (typeof value === "string") return (type === "Char" ? "." : "") + JSON.stringify(value);
  return type === "Int" ? `${value}` : `${value}f`;
}

function pattern(shown: Pattern): string {
  switch (shown.kind) {
    case "wildcard":
      return "_";
    case "bind":
      return shown.local.name + (shown.inner ? `@${pattern(shown.inner)}` : "");
    case "literal":
      return literal(shown.literal);
    case "constructor":
    case "unseen":
      return shown.of.name + (shown.fields.length > 0 ? `(${shown.fields.map(pattern).join(", ")})` : "");
    case "list":
      return `[${shown.items.map((item) => (item.kind === "run" ? `*${item.local?.name ?? "_"}` : pattern(item.pattern))).join(", ")}]`;
    case "string":
      return shown.parts
        .map((part) => (part.kind === "text" ? `'${part.text}'` : `${part.kind}:${part.local?.name ?? "_"}`))
        .join("~");
    case "union":
      return `(${shown.options.map(pattern).join(" | ")})`;
  }
}
