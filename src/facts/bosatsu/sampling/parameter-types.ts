import type { Expression, Local, Package, Parameter, Pattern, Type, TypeDefinition } from "../core.ts";
import { expressionsIn } from "./walk.ts";

export const ANY: Type = { kind: "variable", name: "", args: [] };
/** How many calls deep an unannotated parameter is followed. */
const MAX_DEPTH = 3;

/** Guesses the types of unannotated parameters from their first telling use. A wrong guess stops the run as ill-typed. */
export class ParameterTypes {
  constructor(private readonly predef: Package) {}

  of({ type, pattern }: Parameter, body: Expression, depth = 0): Type {
    return type ?? this.ofPattern(pattern, body, depth) ?? ANY;
  }

  private named(name: string, ...args: Type[]): Type {
    return { kind: "named", definition: this.predef.exports.types.get(name) as TypeDefinition, args };
  }

  private ofPattern(pattern: Pattern, body: Expression, depth: number): Type | undefined {
    const inner = (part: Pattern | undefined) => part && this.ofPattern(part, body, depth);
    switch (pattern.kind) {
      case "bind":
        return inner(pattern.inner) ?? this.ofLocal(pattern.local, body, depth);
      case "literal":
        return this.named(pattern.literal.type);
      case "string":
        return this.named("String");
      case "list":
        return this.named("List", inner(pattern.items.find((item) => item.kind === "item")?.pattern) ?? ANY);
      case "union":
        return inner(pattern.options[0]);
      case "constructor": {
        const { type: definition, fields } = pattern.of;
        const holding = (name: string) =>
          fields.findIndex(({ type }) => type.kind === "variable" && type.name === name);
        return {
          kind: "named",
          definition,
          args: definition.params.map((name) => inner(pattern.fields[holding(name)]) ?? ANY),
        };
      }
      default:
        return undefined;
    }
  }

  private ofLocal(local: Local, body: Expression, depth: number): Type | undefined {
    if (depth > MAX_DEPTH) return undefined;
    for (const expression of expressionsIn(body)) {
      const type = this.usesIn(expression, local, body, depth + 1).find((each) => each && each.kind !== "variable");
      if (type) return type;
    }
    return undefined;
  }

  /** What this one expression says of the variable's type. */
  private usesIn(expression: Expression, local: Local, body: Expression, depth: number): (Type | undefined)[] {
    const isIt = (part: Expression | undefined) => part?.kind === "local" && part.local === local;
    const ofPattern = ({ pattern }: { pattern: Pattern }) => this.ofPattern(pattern, body, depth);
    switch (expression.kind) {
      case "match":
        return isIt(expression.subject) ? expression.branches.map(ofPattern) : [];
      case "block":
        return expression.bindings.filter(({ value }) => isIt(value)).map(ofPattern);
      case "construct":
        return [expression.of.fields[expression.args.findIndex(isIt)]?.type];
      case "list":
        return expression.items.some(({ value, splice }) => splice && isIt(value)) ? [this.named("List", ANY)] : [];
      case "interpolation":
        return expression.parts.map((part) =>
          typeof part !== "string" && isIt(part.value) ? this.named(part.type) : undefined,
        );
      case "call": {
        const { callee, args } = expression;
        if (isIt(callee)) return [{ kind: "function", params: args.map(() => ANY), result: ANY }];
        const index = args.findIndex(isIt);
        return index < 0 ? [] : [this.ofArgument(callee, index, depth)];
      }
      default:
        return [];
    }
  }

  private ofArgument(callee: Expression | undefined, index: number, depth: number): Type | undefined {
    if (callee?.kind === "global") {
      const { type, value } = callee.global;
      return type?.kind === "function" ? type.params[index] : this.ofArgument(value, index, depth);
    }
    const parameter = callee?.kind === "lambda" ? callee.params[index] : undefined;
    return parameter && callee?.kind === "lambda" ? this.of(parameter, callee.body, depth) : undefined;
  }
}
