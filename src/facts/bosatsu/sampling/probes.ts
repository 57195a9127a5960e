import { excerpt } from "../../../model/wording.ts";
import type { Probe } from "../../sampling/runnable.ts";
import type { Branch, Expression, Global, Match, Pattern } from "../core.ts";
import { printAtom } from "../evaluate/print.ts";
import { valueOfLiteral } from "../evaluate/values.ts";
import { childrenOf, expressionsIn } from "./walk.ts";

const LABEL_LENGTH = 60;

/** It is reached when any of its branches is taken. */
export type BranchProbe = Probe & { branches: readonly Branch[] };

/** One for each branch in the body. `isOwn` tells the program's bindings from built-in ones. */
export function probesIn(body: Expression, file: string, isOwn: (global: Global) => boolean): BranchProbe[] {
  const probes: BranchProbe[] = [];
  const visit = (expression: Expression, around: number | undefined, isInLambda: boolean): void => {
    if (expression.kind !== "match") {
      for (const child of childrenOf(expression)) visit(child, around, isInLambda || expression.kind === "lambda");
      return;
    }
    const { subject, branches, at } = expression;
    visit(subject, around, isInLambda);
    // A function that is only returned, as a parser is, never runs here, and that says nothing of its branches.
    const parent = isInLambda ? probes.length : around;
    if (isInLambda) {
      const label = `the choice on \`${excerpt(sketch(subject), LABEL_LENGTH)}\``;
      probes.push({ branches, location: { file, line: at.line }, label, parent: around, weight: "silent" });
    }
    for (const branch of branches) {
      if (branch.guard) visit(branch.guard, parent, false);
      const callee = expressionsIn(branch.body)
        .flatMap((each) => (each.kind === "call" && each.callee.kind === "global" ? [each.callee.global] : []))
        .find(isOwn);
      const index = probes.length;
      probes.push({
        branches: [branch],
        location: { file, line: branch.at.line },
        label: labelOf(expression, branch),
        callee: callee?.name,
        parent,
        weight: expression.written === "matches" ? "silent" : undefined,
      });
      visit(branch.body, index, false);
    }
  };
  visit(body, undefined, false);
  return probes;
}

function labelOf({ subject, branches: [first] }: Match, branch: Branch): string {
  const { pattern, guard } = first as Branch;
  const isPlainCondition = !guard && pattern.kind === "constructor" && pattern.of.name === "True";
  const quoted = (text: string) => `\`${excerpt(text, LABEL_LENGTH)}\``;
  if (isPlainCondition && branch.pattern.kind === "wildcard")
    return `the branch where ${quoted(sketch(subject))} is False`;
  if (isPlainCondition && branch === first) return `the branch where ${quoted(sketch(subject))} is True`;
  if (branch.pattern.kind === "wildcard" && !branch.guard) return `the last branch on ${quoted(sketch(subject))}`;
  const condition = branch.guard ? ` if ${sketch(branch.guard)}` : "";
  return `the branch where ${quoted(`${sketch(subject)} matches ${sketchPattern(branch.pattern)}${condition}`)}`;
}

/** Enough of an expression to recognise it by. */
function sketch(expression: Expression, depth = 0): string {
  const inner = (part: Expression | undefined) => (part && depth < 3 ? sketch(part, depth + 1) : "…");
  switch (expression.kind) {
    case "literal":
      return printAtom(valueOfLiteral(expression.literal));
    case "local":
      return expression.local.name;
    case "global":
      return expression.global.name;
    case "construct":
      return applied(expression.of.name, expression.args.map(inner));
    case "call":
      return applied(inner(expression.callee), expression.args.map(inner));
    case "match": {
      const { written, subject, branches } = expression;
      return written === "matches"
        ? `${inner(subject)} matches ${sketchPattern((branches[0] as Branch).pattern)}`
        : "…";
    }
    default:
      return "…";
  }
}

function sketchPattern(pattern: Pattern): string {
  switch (pattern.kind) {
    case "wildcard":
      return "_";
    case "bind":
      return pattern.inner ? sketchPattern(pattern.inner) : pattern.local.name;
    case "literal":
      return printAtom(valueOfLiteral(pattern.literal));
    case "constructor":
    case "unseen":
      return applied(pattern.of.name, pattern.fields.map(sketchPattern));
    case "union":
      return pattern.options.map(sketchPattern).join(" | ");
    case "list":
      return `[${pattern.items.map((item) => (item.kind === "run" ? "*_" : sketchPattern(item.pattern))).join(", ")}]`;
    case "string":
      return `"${pattern.parts.map((part) => (part.kind === "text" ? part.text : "…")).join("")}"`;
  }
}

function applied(name: string, args: readonly string[]): string {
  return args.length === 0 ? name : `${name.replace(/^Tuple\d+$/, "")}(${args.join(", ")})`;
}
