import { isKnownOperator } from "../../analysis/operators.ts";
import type { Branch, Expr, Fn, Parameter, Variable } from "../../form.ts";
import { arityOf } from "../arity.ts";
import type * as core from "../core.ts";
import { Builder, emptyFn, type Reusable } from "./builder.ts";
import type { Constants } from "./constants.ts";
import { type Argument, modelOf } from "./models.ts";
import { builtinName, Matcher, type Matching, type Subject, testOf } from "./patterns.ts";
import type { Types } from "./types.ts";

/** What the packages of one program share. */
export interface Shared {
  types: Types;
  constants: Constants;
  variables: Map<core.Global | core.Local, Variable>;
  functions: Map<Variable, Fn>;
}

/** Lowers the code of one top-level binding. */
export class BindingLowering {
  private readonly shared: Shared;
  private readonly matcher: Matcher;
  private readonly package: string;
  private readonly uniqueName: (wanted: string) => string;
  /** The innermost binding. */
  private binding: string;

  constructor(shared: Shared, from: string, binding: string, uniqueName: (wanted: string) => string) {
    this.shared = shared;
    this.matcher = new Matcher(shared.types);
    this.package = from;
    this.binding = binding;
    this.uniqueName = uniqueName;
  }

  lower(outer: Builder, expression: core.Expression): Expr {
    const b = outer.at(expression.at);
    switch (expression.kind) {
      case "literal":
        return b.literal(expression.literal.value);
      case "local":
      case "global":
      case "constructor":
        return this.mention(b, expression);
      case "construct": {
        const args = expression.args.map((arg) => arg && this.lower(b, arg));
        return this.construct(b, expression.of, args, expression.base && this.lower(b, expression.base));
      }
      case "call": {
        const args = expression.args.map((arg) => this.argument(arg));
        const call = this.call(b, expression.callee, args);
        const isFoldedLater = call.op === "compute" && isKnownOperator(call.operator);
        const constant = isFoldedLater ? undefined : this.shared.constants.resultOf(expression);
        if (constant === undefined) return call;
        // The call stays, so that the bindings that it mentions keep this user.
        return b.block([call], typeof constant === "object" ? this.construct(b, constant, []) : b.literal(constant));
      }
      case "lambda":
        return this.function(expression);
      case "block": {
        const steps = expression.bindings.flatMap((binding) => this.localBinding(b.at(binding.at), binding));
        return b.block(steps, this.lower(b, expression.result));
      }
      case "match":
        return this.match(b, expression);
      case "list":
        return b.listOf(
          expression.items.map(({ value, splice }) =>
            splice ? { spread: this.lower(b, value) } : this.lower(b, value),
          ),
        );
      case "interpolation": {
        const operands = expression.parts.map((part) =>
          typeof part === "string" ? b.literal(part) : this.lower(b, part.value),
        );
        return { op: "compute", line: b.line, operator: "concat", operands };
      }
    }
  }

  /** With a `holder`, the function is a binding of that name. */
  function(lambda: core.Lambda, holder?: { name: string; variable?: Variable }): Expr {
    const { line } = lambda.at;
    const fn = emptyFn(line, lambda.endLine);
    const { binding } = this;
    if (holder) {
      fn.name = holder.name;
      this.binding = holder.name;
      if (holder.variable) this.shared.functions.set(holder.variable, fn);
    }
    const b = new Builder(fn, line);
    const steps: Expr[] = [];
    fn.params = lambda.params.map((param) => this.parameter(b.at(param.at), param, steps));
    const { body } = lambda;
    // The groups of one def share its place. Each later group is a binding, so that its parameters are examined.
    const isNextGroup = holder && body.kind === "lambda" && body.at === lambda.at;
    const result = isNextGroup
      ? this.function(body, { name: this.uniqueName(`${holder.name}()`) })
      : this.lower(b, body);
    fn.body = b.block(steps, result);
    this.binding = binding;
    return { op: "function", line, fn };
  }

  private parameter(b: Builder, { name, pattern, type }: core.Parameter, steps: Expr[]): Parameter {
    const { types, variables } = this.shared;
    const inner = pattern.kind === "bind" ? pattern.inner : pattern;
    const variable = b.variable(
      name,
      types.of(type) ?? (inner?.kind === "constructor" ? types.madeBy(inner.of) : undefined),
    );
    const param: Parameter = pattern.kind === "bind" ? { variable } : { variable, unnamed: true };
    if (pattern.kind === "bind") variables.set(pattern.local, variable);
    if (!inner) return param;
    const matching = this.matcher.match(b, inner, { value: () => b.use(variable) });
    steps.push(...this.bind(b, matching));
    if (matching.bound.size > 0)
      param.parts = [...matching.bound.keys()].map((local) => variables.get(local) as Variable);
    return param;
  }

  private bind(b: Builder, { bound, touched }: Matching): Expr[] {
    const declared = [...bound].map(([local, take]) => {
      const value = take();
      return b.at(local.at).declare(this.declare(b, local, value), value);
    });
    return [...touched.map((take) => take()), ...declared];
  }

  private declare(b: Builder, local: core.Local, value?: Expr): Variable {
    const variable = b.at(local.at).variable(local.name, value?.op === "variable" ? value.variable.type : value?.type);
    this.shared.variables.set(local, variable);
    return variable;
  }

  private localBinding(b: Builder, { pattern, value }: core.Binding): Expr[] {
    if (pattern.kind === "wildcard") return [this.lower(b, value)];
    if (pattern.kind === "bind" && !pattern.inner) {
      if (value.kind !== "lambda") {
        const lowered = this.lower(b, value);
        return [b.declare(this.declare(b, pattern.local, lowered), lowered)];
      }
      const variable = this.declare(b, pattern.local);
      const name = this.uniqueName(`${this.binding}.${variable.name}`);
      return [b.declare(variable, this.function(value, { name, variable }))];
    }
    const steps: Expr[] = [];
    const subject = this.subject(b, value, steps);
    return [...steps, ...this.bind(b, this.matcher.match(b, pattern, subject))];
  }

  private subject(b: Builder, value: core.Expression, steps: Expr[]): Subject {
    if (value.kind !== "construct" || value.base || !builtinName(value.of)?.startsWith("Tuple")) {
      return { value: b.keep(this.lower(b, value), steps) };
    }
    const items = value.args.map((arg) => this.subject(b, arg as core.Expression, steps));
    const whole = (): Expr =>
      this.construct(
        b,
        value.of,
        items.map((item) => item.value()),
      );
    return { items, value: whole };
  }

  private match(b: Builder, { subject, branches, written }: core.Match): Expr {
    const steps: Expr[] = [];
    const [first] = branches;
    const isPlainIf =
      written === "if" && first?.pattern.kind === "constructor" && builtinName(first.pattern.of) === "True";
    const held = isPlainIf ? { value: () => this.lower(b, subject) } : this.subject(b, subject, steps);
    const arms = branches.map((branch, index): Branch["arms"][number] => {
      const here = b.at(branch.at);
      const matching = this.matcher.match(here, branch.pattern, held);
      // Every match is exhaustive, so the last branch needs no test.
      const test = index === branches.length - 1 && !branch.guard ? undefined : testOf(here, matching);
      const bindings = this.bind(here, matching);
      if (!branch.guard) return { test, body: here.block(bindings, this.lower(here, branch.body)) };
      const guard = here.block(bindings, this.lower(here, branch.guard));
      const guarded = matching.tests.length === 0 ? guard : here.choose(test as Expr, guard, here.literal(false));
      return { test: guarded, body: this.lower(here, branch.body) };
    });
    const [only] = arms;
    if (only && !only.test) return b.block(steps, only.body);
    return b.block(steps, { op: "branch", line: b.line, arms, written: written !== "matches" && arms.length > 1 });
  }

  private construct(b: Builder, of: core.Constructor, args: (Expr | undefined)[], base?: Expr): Expr {
    const name = builtinName(of);
    if (name === "True" || name === "False") return b.literal(name === "True");
    if (name === "EmptyList") return b.list();
    const { types } = this.shared;
    const steps: Expr[] = [];
    const old = (base && b.keep(base, steps)) as Reusable;
    if (name === "NonEmptyList")
      return b.block(steps, b.list(args[0] ?? b.element(old(), 0), { spread: args[1] ?? b.tail(old()) }));
    // Each field is copied by itself, so that those given owe nothing to the base. A copy is no read, since its
    // object is held as no struct.
    const entries = of.fields.map(({ name: key, type }, index) => ({
      key,
      value: args[index] ?? b.get({ ...old(), type: {} }, key, types.of(type)),
    }));
    return b.block(steps, { op: "record", line: b.line, tag: of.name, type: types.madeBy(of), entries });
  }

  /** A name as a value, and not as the function of a call. */
  private mention(b: Builder, named: core.Expression & { kind: "local" | "global" | "constructor" }): Expr {
    const model = named.kind === "global" ? modelOf(named.global) : undefined;
    if (named.kind !== "constructor" && !model) return this.variable(b, named, true);
    const arity = named.kind === "constructor" ? named.of.fields.length : (model?.length ?? 1) - 1;
    if (model && arity === 0) return model(b);
    return b.function(arity, (inner, params) => this.call(inner, named, params.map(lowered)));
  }

  private variable(b: Builder, named: core.Expression & { kind: "local" | "global" }, isPassed: boolean): Expr {
    const { variables, functions, types } = this.shared;
    const variable = variables.get(named.kind === "local" ? named.local : named.global);
    if (!variable) {
      const { package: from, name, type } = (named as core.Expression & { kind: "global" }).global;
      return { op: "unseen", line: b.line, name: `${from}.${name}`, type: types.of(type) };
    }
    const fn = isPassed ? functions.get(variable) : undefined;
    if (fn) fn.conforms = true;
    return b.use(variable);
  }

  private argument(source: core.Expression): Argument {
    return {
      value: (b) => this.lower(b, source),
      apply: (b, ...args) => this.call(b, source, args.map(lowered), true),
    };
  }

  private call(b: Builder, callee: core.Expression, args: Argument[], isCallback = false): Expr {
    const values = (): Expr[] => args.map((arg) => arg.value(b));
    if (callee.kind === "constructor" && callee.of.fields.length === args.length)
      return this.construct(b, callee.of, values());
    const global = callee.kind === "global" ? this.unaliased(callee.global) : undefined;
    const model = global && modelOf(global);
    if (model?.length === args.length + 1) return model(b, ...args);
    if ((this.arity(callee) ?? args.length) !== args.length) {
      // Only a program from the time of implicit currying is well typed with such a call.
      return b.call({ op: "unseen", line: b.line, name: "a curried call" }, this.lower(b, callee), ...values());
    }
    const isVariable = callee.kind === "local" || (callee.kind === "global" && !model);
    const target = isVariable ? this.variable(b, callee, isCallback) : this.lower(b, callee);
    const type = global?.type?.kind === "function" ? this.shared.types.of(global.type.result) : undefined;
    return { op: "call", line: b.line, callee: target, args: values(), type };
  }

  private arity(callee: core.Expression): number | undefined {
    if (callee.kind === "global") return arityOf(callee.global);
    const variable = callee.kind === "local" ? this.shared.variables.get(callee.local) : undefined;
    return variable && this.shared.functions.get(variable)?.params.length;
  }

  /** Sees through this package's own `operator + = add`. */
  private unaliased(global: core.Global): core.Global {
    let target = global;
    while (target.package === this.package && target.value?.kind === "global") target = target.value.global;
    return target;
  }
}

function lowered(value: Expr): Argument {
  return { value: () => value, apply: (b, ...args) => b.call(value, ...args) };
}
