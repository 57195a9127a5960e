import type ts from "typescript-api";
import type { Expr } from "../../form.ts";
import { type Access, held } from "../access.ts";
import type { Builder, Held } from "../builder.ts";
import type { Context } from "../context.ts";
import { lowerExpression } from "../expressions.ts";
import { outsideName } from "../references.ts";
import { modelOfFunction } from "./index.ts";

import type { Model } from "./model.ts";

interface Site {
  cx: Context;
  b: Builder;
  name: string;
  nodes: readonly ts.Expression[];
  receiver?: Expr;
  callee?: Access;
}

export function applyModel(model: Model, site: Site): Expr {
  const { cx, b, nodes } = site;
  const values = nodes.map((node) => {
    const spread = cx.ts.isSpreadElement(node) ? node.expression : undefined;
    const value = lowerExpression(cx, spread ?? node);
    if (value.op !== "literal" && value.op !== "function" && !value.type) held(cx, value, spread ?? node);
    return spread ? b.element(value) : value;
  });
  return new ModelCall(site, values).through(model);
}

/** The operands of a modelled call. Each is evaluated once and in order, however often the model mentions it. */
export class ModelCall {
  readonly cx: Context;
  readonly b: Builder;
  readonly name: string;
  readonly nodes: readonly ts.Expression[];
  readonly callee?: Access;
  private readonly receiver?: Expr;
  private kept?: { receiver?: Held; args: (Held | undefined)[] };
  /** The operands that the model has placed in its result directly. */
  private readonly placed = new Set<Expr>();

  constructor(
    site: Site,
    readonly values: readonly Expr[],
  ) {
    ({
      cx: this.cx,
      b: this.b,
      name: this.name,
      nodes: this.nodes,
      receiver: this.receiver,
      callee: this.callee,
    } = site);
  }

  get count(): number {
    return this.values.length;
  }

  /** Whether the call is a statement of its own, so that its value is dropped. */
  get isStatement(): boolean {
    const { ts } = this.cx;
    const whole = (this.callee ?? this.nodes[0])?.parent.parent;
    return whole !== undefined && (ts.isExpressionStatement(whole) || ts.isVoidExpression(whole));
  }

  through(model: Model): Expr {
    const result = model.lower(this);
    if (this.operands().some((each) => !this.placed.has(each))) {
      const { args } = this.keep();
      for (const [index, value] of this.values.entries())
        if (!args[index] && !this.placed.has(value)) this.b.step(value);
    }
    return this.b.done(result);
  }

  /** The receiver, if there is one, and the arguments, for a model that uses each once and in that order. */
  take(): Expr[] {
    if (this.kept) return [...(this.receiver ? [this.self()] : []), ...this.args()];
    for (const each of this.operands()) this.placed.add(each);
    return this.operands();
  }

  readonly self: Held = () => this.keep().receiver?.() ?? this.b.literal();

  arg(index: number): Expr {
    const { args } = this.keep();
    const value = this.values[index];
    if (!value) return this.b.literal();
    args[index] ??= this.b.hold(value);
    return args[index]();
  }

  args(from = 0): Expr[] {
    return this.values.slice(from).map((_, index) => this.arg(from + index));
  }

  /** Calls an argument. A function written in place stays there, so a model may call it in one place only. */
  invoke(index: number, args: Expr[], b = this.b): Expr {
    const { args: kept } = this.keep();
    const value = this.values[index];
    const node = this.nodes[index];
    const name = node && value?.op !== "function" ? outsideName(this.cx, node) : undefined;
    const model = modelOfFunction(name, [], this.cx);
    if (name && model && !model.applies)
      return b.nested((inner) => {
        // Only printing looks past the first argument that a callback is given.
        const given = name.startsWith("console.") ? args : args.slice(0, name.includes("parseInt") ? 2 : 1);
        return new ModelCall({ cx: this.cx, b: inner, name, nodes: [] }, given).through(model);
      });
    if (value?.op !== "function" || kept[index]) return b.call(this.arg(index), args);
    this.placed.add(value);
    const { params, allArguments } = value.fn;
    const takesAll = allArguments !== undefined || params.some(({ rest }) => rest);
    return b.call(value, takesAll ? args : args.slice(0, params.length));
  }

  private operands(): Expr[] {
    return this.receiver ? [this.receiver, ...this.values] : [...this.values];
  }

  private keep(): NonNullable<ModelCall["kept"]> {
    this.kept ??= {
      receiver: this.receiver && this.b.hold(this.receiver),
      args: this.values.map((value) => (value.op === "function" ? undefined : this.b.hold(value))),
    };
    return this.kept;
  }
}
