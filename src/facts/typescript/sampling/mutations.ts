import type ts from "typescript-api";
import { remembered } from "../../../model/memo.ts";
import { isTransparent } from "../names.ts";
import type { Compiler, OpenedProgram } from "../opened.ts";

const MUTATORS = new Set("push pop shift unshift splice sort reverse fill set add delete clear".split(" "));

/** Finds, by name alone, the variables and fields that some code changes after they are set up. */
export class Mutations {
  /** Counted, in units of about a microsecond. */
  work = 0;
  private readonly byFile = new Map<ts.SourceFile, { later: Set<string>; atLoad: Set<string> }>();
  private readonly answers = new Map<ts.Node, boolean>();

  constructor(private readonly opened: OpenedProgram) {}

  /** `isShared`: other files can get at it. */
  isChanged(declaration: ts.Node, name: string, isShared: boolean): boolean {
    return remembered(this.answers, declaration, () => {
      const home = declaration.getSourceFile();
      if (this.changedIn(home).later.has(name)) return true;
      const others = isShared ? this.opened.files.filter(({ source }) => source !== home) : [];
      return others.some(({ source }) => {
        this.work += 0.1;
        // The parser's own table of the names in a file, which saves walking most of them.
        if ((source as { identifiers?: Map<string, string> }).identifiers?.has(name) === false) return false;
        const { later, atLoad } = this.changedIn(source);
        return later.has(name) || atLoad.has(name);
      });
    });
  }

  private changedIn(source: ts.SourceFile): { later: Set<string>; atLoad: Set<string> } {
    return remembered(this.byFile, source, () => {
      const { ts } = this.opened;
      const changed = { later: new Set<string>(), atLoad: new Set<string>() };
      const pending: [ts.Node, ts.Node | undefined][] = [[source, undefined]];
      for (let next = pending.pop(); next; next = pending.pop()) {
        const [node, inside] = next;
        const path = namesAlong(ts, targetOf(ts, node));
        const isSetUp = inside && ts.isConstructorDeclaration(inside) && path.at(-1) === "this";
        if (!isSetUp) for (const name of path) changed[inside ? "later" : "atLoad"].add(name);
        const around = ts.isFunctionLike(node) ? node : inside;
        ts.forEachChild(node, (child) => void (ts.isToken(child) || pending.push([child, around])));
      }
      this.work += source.text.length * 0.1;
      return changed;
    });
  }
}

/** What a node changes. */
export function targetOf(ts: Compiler, node: ts.Node): ts.Expression | undefined {
  const { SyntaxKind } = ts;
  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken;
    return kind >= SyntaxKind.FirstAssignment && kind <= SyntaxKind.LastAssignment ? node.left : undefined;
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node))
    return node.operator === SyntaxKind.PlusPlusToken || node.operator === SyntaxKind.MinusMinusToken
      ? node.operand
      : undefined;
  if (ts.isDeleteExpression(node)) return node.expression;
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return undefined;
  const { name, expression } = node.expression;
  return MUTATORS.has(name.text) ? expression : name.text === "assign" ? node.arguments[0] : undefined;
}

/** `c`, `b` and `a` for `a.b[0].c`: a change to the innermost changes them all. */
function namesAlong(ts: Compiler, node: ts.Node | undefined): string[] {
  if (!node) return [];
  if (ts.isIdentifier(node)) return [node.text];
  if (node.kind === ts.SyntaxKind.ThisKeyword) return ["this"];
  if (ts.isPropertyAccessExpression(node)) return [node.name.text, ...namesAlong(ts, node.expression)];
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((each) => namesAlong(ts, each));
  if (ts.isObjectLiteralExpression(node))
    return node.properties.flatMap((each) =>
      namesAlong(ts, ts.isPropertyAssignment(each) ? each.initializer : each.name),
    );
  return ts.isElementAccessExpression(node) || isTransparent(ts, node) ? namesAlong(ts, node.expression) : [];
}
