import type ts from "typescript-api";
import type { Expr, Fn, Label } from "../form.ts";
import { Builder } from "./builder.ts";
import type { Module, Modules } from "./modules.ts";
import type { Compiler, OpenedProgram } from "./opened.ts";
import type { Scope } from "./scope.ts";
import type { Structs } from "./structs.ts";
import type { Types } from "./types.ts";

/** What every file's lowering shares. */
export interface World {
  ts: Compiler;
  opened: OpenedProgram;
  checker: ts.TypeChecker;
  modules: Modules;
  structs: Structs;
  types: Types;
  /** How deep in the current file's syntax the lowering is. */
  depth: number;
}

/** What `this`, `arguments` and `super` mean. An arrow function shares that of the code around it. */
export interface Home {
  self(b: Builder): Expr;
  allArguments?(b: Builder): Expr;
  /** The object in which `super.name` is looked up. */
  inherited?(b: Builder): Expr;
  /** `super(…)`, followed by the field initialisers. */
  constructParent?(b: Builder, call: { args: Expr[]; spreadFrom?: number }): Expr;
}

/** A statement that `break` or `continue` can name. */
export interface Jump {
  names: readonly string[];
  /** Whether a `break` without a name leaves it. */
  isBreakable: boolean;
  end: Label;
  next?: Label;
  taken: Set<Label>;
  outer?: Jump;
}

/** Where in the program a piece of syntax is being lowered. */
export interface Context {
  world: World;
  ts: Compiler;
  module: Module;
  fn: Fn;
  scope: Scope;
  home: Home;
  jump?: Jump;
}

export function lineOf(node: ts.Node, source: ts.SourceFile = node.getSourceFile()): number {
  return source.getLineAndCharacterOfPosition(node.getStart(source)).line + 1;
}

export function endLineOf(node: ts.Node, source: ts.SourceFile): number {
  return source.getLineAndCharacterOfPosition(node.end).line + 1;
}

export function at(cx: Context, node: ts.Node): Builder {
  return new Builder(cx.fn, lineOf(node, cx.module.file.source));
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (node as { modifiers?: readonly ts.Node[] }).modifiers?.some((each) => each.kind === kind) ?? false;
}

/** The analysis recurses over the form, so its depth has a limit. */
export const MAX_DEPTH = 400;

export function descend(world: World): void {
  if (++world.depth > MAX_DEPTH) throw new RangeError("The syntax is nested too deeply.");
}
