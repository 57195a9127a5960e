import type ts from "typescript-api";
import type { Compiler } from "../opened.ts";
import { type Branch, type BranchKind, branchKindOf } from "./branches.ts";

export interface Instrumented {
  /** The source, with every line where it was. */
  text: string;
  branches: Branch[];
  /** It has namespaces, decorators or the like, which only the compiler itself can translate. */
  needsCompiler: boolean;
}

/** Adds a mark to each branch, and a table through which the top-level names can be reached. */
export function instrument(ts: Compiler, source: ts.SourceFile, firstMark: number): Instrumented {
  const pieces: string[] = [];
  const branches: Branch[] = [];
  let needsCompiler = false;
  let copied = source.text.startsWith("#!") ? source.text.search(/\n|$/) : 0;
  const insert = (at: number, text: string, resumeAt = at): void => {
    pieces.push(source.text.slice(copied, at), text);
    copied = resumeAt;
  };

  /** Gives the text that closes the mark. */
  const open = ({ node, kind, mark }: Branch): string => {
    const marking = `__reached[${mark}]=1`;
    const start = node.getStart(source);
    if (ts.isBlock(node) && kind !== "after" && kind !== "case") {
      const caught = kind === "catch" ? watchCatch(node, start) : "";
      insert(afterDirectives(ts, node, kind) ?? start + 1, `;${marking};${caught}`);
      return "";
    }
    const [before, after] =
      kind === "after" || kind === "case"
        ? [`;${marking};`, ""]
        : ts.isStatement(node)
          ? [`{${marking};`, "}"]
          : [`(${marking},`, ")"];
    insert(start, before);
    return after;
  };

  const watchCatch = (block: ts.Block, start: number): string => {
    const name = (block.parent as ts.CatchClause).variableDeclaration?.name;
    if (name) return ts.isIdentifier(name) ? `__trueup.caught(${name.text});` : "";
    insert(start, "(__error)");
    return "__trueup.caught(__error);";
  };

  const visit = (parent: ts.Node, around: Branch | undefined): void => {
    let previous: ts.Node | undefined;
    let rest = around;
    ts.forEachChild(parent, (node) => {
      const kind = branchKindOf(ts, node, previous);
      previous = node;
      const isMarked = kind !== undefined && (around !== undefined || kind === "entry" || kind === "catch");
      const branch = isMarked ? { kind, node, parent: rest, mark: firstMark + branches.length } : undefined;
      if (branch) branches.push(branch);
      const closing = branch ? open(branch) : "";
      if (branch && (kind === "after" || kind === "case")) rest = branch;
      needsCompiler ||= isBeyondSucrase(ts, node);
      const replacement = replacementFor(ts, node);
      if (replacement) insert(node.getStart(source), replacement, node.end);
      else if (!ts.isToken(node) && !ts.isInterfaceDeclaration(node) && !ts.isTypeAliasDeclaration(node))
        visit(node, branch ?? rest);
      if (closing) insert(node.end, closing);
    });
  };

  visit(source, undefined);
  const names = [...new Set(source.statements.flatMap((statement) => namesDeclaredBy(ts, statement)))];
  insert(source.text.length, `\n;__module.scope={${names.map((name) => `["${name}"]:()=>${name}`).join(",")}};`);
  return { text: pieces.join(""), branches, needsCompiler };
}

/** A statement before `"use strict"` would turn it off. */
function afterDirectives(ts: Compiler, block: ts.Block, kind: BranchKind): number | undefined {
  const [first] = block.statements;
  const isDirective =
    kind === "entry" && first && ts.isExpressionStatement(first) && ts.isStringLiteral(first.expression);
  return isDirective ? first.end : undefined;
}

/** Modules run as plain functions, where neither of these means anything. */
function replacementFor(ts: Compiler, node: ts.Node): string | undefined {
  if (ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword) return "__trueup.meta";
  return node.kind === ts.SyntaxKind.ImportKeyword ? "__module.import" : undefined;
}

function isBeyondSucrase(ts: Compiler, node: ts.Node): boolean {
  if (ts.isModuleDeclaration(node)) return !isAmbient(ts, node);
  if (ts.isVariableDeclarationList(node)) {
    // Sucrase loses the later names of `export const a = () => (…), b = …`.
    const exportsSeveral =
      node.declarations.length > 1 && ts.isVariableStatement(node.parent) && !!node.parent.modifiers;
    return exportsSeveral || (node.flags & ts.NodeFlags.Using) !== 0;
  }
  return node.kind === ts.SyntaxKind.Decorator || node.kind === ts.SyntaxKind.AccessorKeyword;
}

export function isAmbient(ts: Compiler, node: ts.Declaration): boolean {
  return node.getSourceFile().isDeclarationFile || (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient) !== 0;
}

function namesDeclaredBy(ts: Compiler, statement: ts.Statement): string[] {
  const declarations = ts.isVariableStatement(statement)
    ? [...statement.declarationList.declarations]
    : ts.isFunctionDeclaration(statement) ||
        ts.isClassDeclaration(statement) ||
        ts.isEnumDeclaration(statement) ||
        ts.isModuleDeclaration(statement)
      ? [statement]
      : [];
  return declarations.flatMap(({ name }) => (name && ts.isIdentifier(name) ? [name.text] : []));
}

/** Whether it has `import` or `export`. The compiler also counts some files as modules for their extension alone. */
export function hasModuleSyntax(source: ts.SourceFile): boolean {
  return typeof (source as { externalModuleIndicator?: unknown }).externalModuleIndicator === "object";
}
