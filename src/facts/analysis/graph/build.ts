import { remembered } from "../../../model/memo.ts";
import { type Call, ELEMENT, type Entry, type Expr, type Key, type Program, type Type } from "../../form.ts";
import { fold, VARIES } from "../operators.ts";
import { forEachUnder } from "../tree.ts";
import { Control } from "./control.ts";
import { allEqual, Cursor } from "./cursor.ts";
import { calledInPlace, Survey } from "./survey.ts";
import { CONTROLS, type EntryKey, type Op, type Unit, Value } from "./values.ts";
import { Variables } from "./variables.ts";

export interface Graph {
  survey: Survey;
  units: Unit[];
  /** One more than the largest id. */
  size: number;
  /** What the packages hand to code outside the program. */
  exposed: Value[];
  /** For each key, the places where unreachable code reads it. */
  skippedReads: Map<string, { file: string; line: number; type: Type | undefined }[]>;
}

export function buildGraph(program: Program): Graph {
  const survey = new Survey(program);
  const graph: Graph = { survey, units: survey.units, size: 0, exposed: [], skippedReads: new Map() };
  for (const [variable, usage] of survey.usages) {
    if (!usage.captured && !usage.assignedElsewhere && !survey.isGlobal(variable)) continue;
    const home = usage.home ?? (survey.units[0] as Unit);
    usage.shared = new Value(graph.size++, "shared", home, home.place, variable.line, []);
    usage.shared.variable = variable;
    home.values.push(usage.shared);
  }
  for (const unit of survey.units) new Builder(unit, graph).build();
  return graph;
}

class Builder {
  private readonly at: Cursor;
  private readonly control: Control;
  private readonly variables: Variables;

  constructor(
    private readonly unit: Unit,
    private readonly graph: Graph,
  ) {
    this.at = new Cursor(unit, graph.survey, () => graph.size++);
    this.control = new Control(this.at, (expr) => this.evaluate(expr));
    this.variables = new Variables(this.at);
  }

  build(): void {
    const { at, unit } = this;
    const { fn } = unit;
    unit.entry = at.add("entry", fn.line, []);
    at.gate = unit.entry;
    this.declareInputs();
    const returns = this.control.returnsOf(fn);
    const values = returns.map(({ value }) => value);
    unit.result = at.add("result", fn.endLine, values);
    unit.result.gates = returns.map(({ gate }) => gate);
    if (!allEqual(values)) for (const { gate } of returns) gate.usedBy(unit.result, CONTROLS);
    at.gate = unit.entry;
    if (!unit.parent) for (const expr of unit.package.exposed) this.graph.exposed.push(this.evaluate(expr));
    this.variables.finish();
  }

  private declareInputs(): void {
    const { at, unit } = this;
    const { fn } = unit;
    const input = (op: Op, variable: NonNullable<Value["variable"]>) => {
      const value = at.add(op, op === "captured" ? fn.line : variable.line, []).hold(variable.type);
      value.variable = variable;
      if (op === "captured") at.bind(variable, value);
      else this.variables.assign(variable, value, variable.line);
      return value;
    };
    for (const variable of unit.free) unit.captured.set(variable, input("captured", variable));
    for (const captured of unit.captured.values()) unit.capturedInputs.push(captured);
    for (const { variable } of fn.params) unit.params.push(input("param", variable));
    for (const part of fn.params.flatMap(({ parts }) => parts ?? [])) unit.parts.set(part, undefined);
    if (fn.receiver) unit.receiver = input("receiver", fn.receiver);
    if (!fn.allArguments) return;
    const hasRest = fn.params.at(-1)?.rest === true;
    if (!hasRest) unit.surplus = at.add("param", fn.line, []);
    const all = at.add("record", fn.line, unit.surplus ? [...unit.params, unit.surplus] : [...unit.params]);
    all.entries = all.inputs.map((_, position) =>
      position === all.inputs.length - 1 ? { kind: "spread" } : { kind: "field", name: ELEMENT, position },
    );
    all.constant = "list";
    this.variables.assign(fn.allArguments, all, fn.line);
  }

  private evaluate(expr: Expr, following?: readonly Expr[]): Value {
    const { at } = this;
    if (!at.gate) return this.skip(expr);
    const { tooDeep } = this.graph.survey;
    if (tooDeep.size > 0 && tooDeep.has(expr)) return this.lose(expr);
    const value = expr.op === "branch" ? this.control.branch(expr, following) : this.compute(expr);
    return value.hold(expr.type);
  }

  private compute(expr: Exclude<Expr, { op: "branch" }>): Value {
    const { at, control } = this;
    const { line } = expr;
    switch (expr.op) {
      case "literal":
        return at.literal(expr.value, line);
      case "variable":
        return this.variables.read(expr.variable, line).hold(expr.variable.type);
      case "assign":
        return this.assign(expr);
      case "unseen":
        return keyed(at.add("unseen", line, [], expr), expr.name);
      case "compute":
        return this.operate(expr);
      case "record":
        return this.record(expr.entries, expr, expr.list === true, expr.tag);
      case "class":
        return this.class(expr);
      case "get":
      case "has":
        return this.access(expr.op, expr, this.evaluate(expr.object), expr.key);
      case "set":
        return this.access("set", expr, this.evaluate(expr.object), expr.key);
      case "function":
        return this.variables.close(this.graph.survey.unitOf.get(expr.fn) as Unit, line);
      case "call":
      case "construct":
        return this.call(expr);
      case "library": {
        const args = this.all(expr.args);
        return keyed(
          expr.effect || expr.throws || expr.mayThrow
            ? at.act("library", line, args, expr)
            : at.add("library", line, args, expr),
          expr.name,
        );
      }
      case "cell":
        return at.add("cell", line, this.all(expr.initial ? [expr.name, expr.initial] : [expr.name]), expr);
      case "read":
        return at.add("read", line, this.all([expr.cell]), expr);
      case "write":
        return at.act("write", line, this.all([expr.cell, expr.value]), expr);
      case "block":
        return expr.label
          ? control.labelled(expr.label, false, line, () => this.block(expr.body))
          : this.block(expr.body);
      case "loop":
        return control.loop(expr.body, expr.label, line);
      case "exit":
        control.leave(expr.label, at.undefined);
        return at.undefined;
      case "return":
        control.leave(undefined, this.evaluate(expr.value));
        return at.undefined;
      case "throw": {
        const thrown = this.evaluate(expr.value);
        if (at.gate) at.act("throw", line, [thrown], expr);
        at.gate = undefined;
        return at.undefined;
      }
      case "try":
        return control.try(expr);
      case "await":
        return this.await(this.evaluate(expr.value), line);
      case "yield":
        return at.act("yield", line, this.all([expr.value]), expr);
    }
  }

  private all(exprs: readonly Expr[]): Value[] {
    const values: Value[] = [];
    for (const expr of exprs) values.push(this.evaluate(expr));
    return values;
  }

  private block(body: readonly Expr[]): Value {
    let value = this.at.undefined;
    for (let index = 0; index < body.length; index++) {
      const expr = body[index] as Expr;
      value = this.evaluate(expr, expr.op === "branch" ? body.slice(index + 1, index + 1 + LONGEST_ARM) : undefined);
    }
    return value;
  }

  private assign(expr: Extract<Expr, { op: "assign" }>): Value {
    const { at } = this;
    const around = at.place;
    if (expr.declares && expr.variable.binding) at.place = this.graph.survey.placeOf.get(expr.variable) ?? around;
    const value = this.evaluate(expr.value);
    if (at.gate) this.variables.assign(expr.variable, value, expr.line, expr);
    if (this.unit.parts.has(expr.variable))
      this.unit.parts.set(expr.variable, this.unit.parts.get(expr.variable) ?? value);
    at.place = around;
    return value;
  }

  /** Waiting for a promise that was not made on the spot can throw, and orders what follows after it. */
  private await(value: Value, line: number): Value {
    const isSettled = value.primitive || value.op === "call" || value.op === "record";
    if (!isSettled && this.at.gate) keyed(this.at.act("compute", line, [value]), "await");
    return value;
  }

  private operate(expr: Extract<Expr, { op: "compute" }>): Value {
    const { at } = this;
    const operands = this.all(expr.operands);
    const [first] = operands;
    if (first && operands.every(({ op }) => op === "literal")) {
      const constants = operands.map(({ constant }) => constant);
      const constant = fold(expr.operator, constants);
      if (constant !== VARIES) return at.literal(constant, expr.line);
    }
    if (first?.op === "record" && first.key !== undefined && expr.operator.startsWith("is:")) {
      return at.literal(expr.operator === `is:${first.key}`, expr.line);
    }
    return keyed(
      expr.throws || expr.mayThrow
        ? at.act("compute", expr.line, operands, expr)
        : at.add("compute", expr.line, operands, expr),
      expr.operator,
    );
  }

  /** A fixed name, or the value of a computed key. Numbers are all one key, as the positions of a list are. */
  private key(key: Key): string | Value {
    const value = typeof key === "string" ? undefined : this.evaluate(key);
    if (value && value.op !== "literal") return value;
    const name = value ? String(value.constant) : (key as string);
    return /^-?\d/.test(name) && String(Number(name)) === name ? ELEMENT : name;
  }

  private access(op: "get" | "has" | "set", expr: Expr, object: Value, written: Key): Value {
    const { at } = this;
    const key = this.key(written);
    const inputs = [object];
    if (expr.op === "set") inputs.push(expr.value ? this.evaluate(expr.value) : at.undefined);
    if (typeof key !== "string") inputs.push(key);
    if (!at.gate) return at.undefined;
    const { accessorNames } = this.graph.survey;
    const acts = op === "set" || (op === "get" && typeof key === "string" && accessorNames.has(key));
    const value = acts ? at.act(op, expr.line, inputs, expr) : at.add(op, expr.line, inputs, expr);
    if (typeof key === "string") value.key = key;
    return expr.op === "set" && expr.value ? value.input(1) : value;
  }

  private record(entries: readonly Entry[], expr: Expr, isList: boolean, tag?: string): Value {
    const [inputs, keys]: [Value[], EntryKey[]] = [[], []];
    let position: number | undefined = isList ? 0 : undefined;
    if (expr.op === "record" && expr.parent) {
      inputs.push(this.evaluate(expr.parent));
      keys.push({ kind: "parent" });
    }
    for (const entry of entries) {
      if ("spread" in entry) {
        inputs.push(this.evaluate(entry.spread));
        keys.push({ kind: "spread", except: entry.except });
        position = undefined;
        continue;
      }
      const name = this.key(entry.key);
      if (typeof name !== "string") {
        inputs.push(name);
        keys.push({ kind: "key" }, { kind: "computed" });
      } else if (entry.accessor) keys.push({ kind: entry.accessor, name });
      else keys.push(position === undefined ? { kind: "field", name } : { kind: "field", name, position: position++ });
      inputs.push(this.evaluate(entry.value));
    }
    const record = this.at.add("record", expr.line, inputs, expr);
    record.entries = keys;
    record.key = tag;
    if (isList) record.constant = "list";
    return record;
  }

  /** Inputs: the constructor, the members, the statics, then the parent if there is one. */
  private class(expr: Extract<Expr, { op: "class" }>): Value {
    const target = this.graph.survey.unitOf.get(expr.construct) as Unit;
    const parent = this.all(expr.parent ? [expr.parent] : []);
    const parts = [this.record(expr.members, expr, false), this.record(expr.statics, expr, false)];
    const made = this.at.add("class", expr.line, [this.variables.close(target, expr.line), ...parts, ...parent], expr);
    made.target = target;
    return made;
  }

  private call(expr: Call & Expr): Value {
    const { at } = this;
    const inlined = calledInPlace(expr);
    if (inlined) {
      const args = this.all(expr.args);
      if (!at.gate) return at.undefined;
      for (const [index, { variable }] of inlined.params.entries()) {
        this.variables.assign(variable, args[index] ?? at.undefined, variable.line);
      }
      return this.control.labelled(inlined, true, expr.line, () => this.evaluate(inlined.body));
    }
    const callee = this.evaluate(expr.callee);
    let receiver = expr.method && callee.op === "get" ? callee.input(0) : at.undefined;
    if (expr.receiver) receiver = this.evaluate(expr.receiver);
    const inputs = [callee, receiver, ...this.all(expr.args)];
    return at.gate ? at.act(expr.op, expr.line, inputs, expr) : at.undefined;
  }

  private skip(root: Expr): Value {
    const { file } = this.unit.package;
    if (root.op === "literal") return this.at.undefined;
    forEachUnder(root, (expr) => {
      if (expr.op !== "get" || typeof expr.key !== "string") return;
      const type = expr.object.type ?? (expr.object.op === "variable" ? expr.object.variable.type : undefined);
      remembered(this.graph.skippedReads, expr.key, () => []).push({ file, line: expr.line, type });
    });
    return this.at.undefined;
  }

  private lose(expr: Expr): Value {
    const variables = this.graph.survey.tooDeep.get(expr)?.variables ?? [];
    const inputs = variables.map((variable) => this.variables.read(variable, expr.line));
    const lost = this.at.act("lost", expr.line, inputs, expr);
    for (const variable of variables) {
      if (this.graph.survey.usage(variable).reassigned) this.variables.assign(variable, lost, expr.line);
    }
    return lost;
  }
}

/** How many statements after a conditional are compared with its arms. */
const LONGEST_ARM = 24;

function keyed(value: Value, key: string): Value {
  value.key = key;
  return value;
}
