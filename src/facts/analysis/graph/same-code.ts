import type { Entry, Expr, Fn, Key, Label, Variable } from "../../form.ts";
import { spell } from "../operators.ts";
import { childrenOf, forEachUnder, variantOf } from "../tree.ts";
import { DEEPEST_NESTING, type Survey } from "./survey.ts";

/** Whether two pieces of code are the same, up to the names of what they declare, grouping, and unused names. */
export function sameCode(left: readonly Expr[], right: readonly Expr[], survey: Survey): boolean {
  const renamed = new Map<Variable | Label, Variable | Label>();
  const matches = (a: Variable | Label, b: Variable | Label) => (renamed.get(a) ?? a) === b;

  function isInert(expr: Expr): boolean {
    if (expr.op === "assign") return !!expr.declares && survey.usage(expr.variable).reads === 0 && isInert(expr.value);
    if (expr.op !== "get") return expr.op === "literal" || expr.op === "variable";
    return typeof expr.key === "string" && !survey.accessorNames.has(expr.key) && isInert(expr.object);
  }

  function flatten(exprs: readonly Expr[], depth: number): Expr[] {
    const flat = exprs.flatMap((expr) =>
      expr.op === "block" && !expr.label && expr.body.length > 0 && depth < DEEPEST_NESTING
        ? flatten(expr.body, depth + 1)
        : [expr],
    );
    return flat.filter((expr, index) => index === flat.length - 1 || !isInert(expr));
  }

  function sameList(a: readonly Expr[], b: readonly Expr[], depth: number): boolean {
    if (a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) if (!same(a[index] as Expr, b[index] as Expr, depth)) return false;
    return true;
  }

  function sameFn(a: Fn, b: Fn, depth: number): boolean {
    const [mine, theirs] = [inputsOf(a), inputsOf(b)];
    if (signatureOf(a) !== signatureOf(b)) return false;
    for (const [index, variable] of mine.entries()) renamed.set(variable, theirs[index] as Variable);
    return same(a.body, b.body, depth);
  }

  function same(a: Expr, b: Expr, outer: number): boolean {
    const depth = outer + 1;
    if (depth > DEEPEST_NESTING / 2) return false;
    if ((a.op === "block" && !a.label && a.body.length > 0) || (b.op === "block" && !b.label && b.body.length > 0)) {
      return sameList(flatten([a], depth), flatten([b], depth), depth);
    }
    if (a.op !== b.op || detailOf(a) !== detailOf(b) || variantOf(a) !== variantOf(b)) return false;
    if (a.op === "record" && b.op === "record" && a.lockedBy !== b.lockedBy) return false;
    if (a.op === "assign" && b.op === "assign" && a.declares && b.declares && a.variable !== b.variable) {
      if (!a.variable.binding && !b.variable.binding) renamed.set(a.variable, b.variable);
    }
    if ("variable" in a && "variable" in b && !matches(a.variable, b.variable)) return false;
    if (a.op === "exit" && b.op === "exit") return matches(a.label, b.label);
    if ("label" in a && "label" in b && a.label && b.label) renamed.set(a.label, b.label);
    if (a.op === "try" && b.op === "try" && a.caught && b.caught) renamed.set(a.caught, b.caught);
    if (a.op === "function" && b.op === "function") return sameFn(a.fn, b.fn, depth);
    if (a.op === "class" && b.op === "class" && !sameFn(a.construct, b.construct, depth)) return false;
    return sameList(childrenOf(a), childrenOf(b), depth);
  }

  return sameList(flatten(left, 0), flatten(right, 0), 0);
}

/** A hash of code that formatting, moving it and renaming its locals leave alone. */
export function shapeOf(code: Expr, fn: Fn | undefined): string {
  const numbers = new Map<Variable | Label, number>();
  let [low, high] = [0x811c9dc5, 0x01000193];
  const mix = (word: number) => {
    low = Math.imul(low ^ word, 0x01000193);
    high = Math.imul(high ^ word, 0x5bd1e995) ^ (high >>> 15);
  };
  const mixText = (text: string) => {
    for (let index = 0; index < text.length; index++) mix(text.charCodeAt(index));
    mix(-1);
  };
  const mixLocal = (local: Variable | Label) => {
    if (!numbers.has(local)) numbers.set(local, numbers.size);
    mix(numbers.get(local) as number);
  };
  const mixFn = (made: Fn) => {
    mixText(signatureOf(made));
    for (const variable of inputsOf(made)) mixLocal(variable);
  };
  if (fn) mixFn(fn);
  forEachUnder(code, (expr) => {
    mixText(expr.op);
    mixText(detailOf(expr));
    if ("variable" in expr && expr.variable.binding) mixText(expr.variable.binding.name);
    else if ("variable" in expr) mixLocal(expr.variable);
    else if ("label" in expr && expr.label) mixLocal(expr.label);
    else if (expr.op === "function") mixFn(expr.fn);
  });
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

const inputsOf = (fn: Fn) =>
  [...fn.params.map((param) => param.variable), fn.receiver, fn.allArguments].filter((input) => input !== undefined);
const signatureOf = (fn: Fn) =>
  `${fn.mode} ${fn.params.length} ${!!fn.params.at(-1)?.rest} ${!!fn.receiver} ${!!fn.allArguments}`;
const keyText = (key: Key) => (typeof key === "string" ? `.${key}` : "");
const entryText = (entry: Entry) =>
  "spread" in entry ? `...${entry.except ?? ""}` : `${entry.accessor ?? ""}${JSON.stringify(keyText(entry.key))}`;

/** All that tells two nodes of one op apart, besides their children, variables and labels. */
function detailOf(expr: Expr): string {
  switch (expr.op) {
    case "literal":
      return typeof expr.value === "bigint" ? `${expr.value}n` : spell(expr.value);
    case "unseen":
      return expr.name;
    case "compute":
      return `${expr.operator} ${expr.operands.length}`;
    case "record":
      return `${expr.tag} ${!!expr.list} ${!!expr.parent} ${expr.entries.map(entryText)}`;
    case "class":
      return `${!!expr.parent} ${expr.members.map(entryText)} ${expr.statics.map(entryText)}`;
    case "get":
      return expr.position === undefined ? keyText(expr.key) : `${expr.position}`;
    case "has":
      return keyText(expr.key);
    case "set":
      return `${!!expr.value}${keyText(expr.key)}`;
    case "call":
    case "construct":
      return `${expr.args.length} ${!!expr.method} ${expr.spreadFrom}`;
    case "library":
      return `${expr.name} ${expr.args.length}`;
    case "block":
      return `${expr.body.length}`;
    case "branch":
      return expr.arms.map((arm) => `${!!arm.test}${!!arm.fallsThrough}`).join();
    case "try":
      return `${!!expr.caught} ${!!expr.handler} ${!!expr.finalizer}`;
    default:
      return "";
  }
}
