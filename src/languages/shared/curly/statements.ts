import type { Dialect } from "./dialect.ts";
import { joinNames, nestAngles } from "./names.ts";
import { inside, isOneOf, type Piece, refill, words, wrap } from "./pieces.ts";

const GROUPS = words("parentheses parameters brackets angles interpolation");
const JOINED = words("member generic call declarator operator_name string_literal");
/** After one of these, a block is part of an expression or a declaration, and the statement goes on. */
const NEEDS_SEMICOLON = words("= => return co_return throw new struct class union enum");
const STARTS_STATEMENT = words("block directive parentheses * ++ -- ::");
const CONTINUES_STATEMENT = words("catch finally is as switch");

/** Parses a run of expression tokens, and everything nested in it. */
export function parseExpressions(nodes: readonly Piece[], dialect: Dialect): Piece[] {
  return joinNames(nodes, false).map((node) => parseNested(node, dialect));
}

export function parseNested(node: Piece, dialect: Dialect): Piece {
  if (node.type === "block") return refill(node, new StatementReader(nestAngles(inside(node)), dialect).readAll());
  if (GROUPS.has(node.type)) return refill(node, parseExpressions(nestAngles(inside(node)), dialect));
  if (JOINED.has(node.type)) for (const child of node.children) parseNested(child, dialect);
  return node;
}

/** Finds where statements end, so that `if (a) b();` can be written as `if (a) { b(); }`. */
class StatementReader {
  private index = 0;
  /** False if a directive, a label or a macro leaves it open where the last statement ends. */
  private isComplete = true;

  constructor(
    private readonly nodes: readonly Piece[],
    private readonly dialect: Dialect,
  ) {}

  readAll(): Piece[] {
    const statements: Piece[] = [];
    while (this.peek()) statements.push(this.statement());
    return statements;
  }

  private peek(ahead = 0): Piece | undefined {
    return this.nodes[this.index + ahead];
  }

  private take(): Piece {
    return parseNested(this.nodes[this.index++] as Piece, this.dialect);
  }

  private statement(): Piece {
    const { type } = this.peek() as Piece;
    if (type === "block" || type === "directive") {
      this.isComplete = type === "block";
      return this.take();
    }
    return this.startsControl() ? this.control() : this.simple();
  }

  private startsControl(): boolean {
    const { type, text } = this.peek() as Piece;
    if (type === "do" || type === "else") return true;
    if (text === "await") return isOneOf(this.peek(1), this.dialect.controls) && this.peek(2)?.type === "parentheses";
    return (
      this.dialect.controls.has(type) && this.peek(this.peek(1)?.type === "constexpr" ? 2 : 1)?.type === "parentheses"
    );
  }

  private control(): Piece {
    const parts = [this.take()];
    const { type } = parts[0] as Piece;
    if (type !== "do" && type !== "else") while (parts.at(-1)?.type !== "parentheses") parts.push(this.take());
    parts.push(...this.branch());
    if (type === "if" && this.peek()?.type === "else") parts.push(this.take(), ...this.branch());
    if (type === "do" && this.peek()?.type === "while") parts.push(this.simple());
    return wrap("control", parts);
  }

  private branch(): Piece[] {
    const attributes =
      this.peek()?.children[1]?.type === "brackets" && this.peek()?.type === "brackets" ? [this.take()] : [];
    if (!this.peek()) {
      this.isComplete = false;
      return attributes;
    }
    const statement = this.statement();
    const lacksBraces = statement.type !== "block" && this.isComplete;
    return [...attributes, lacksBraces ? wrap("unbraced", [statement]) : statement];
  }

  private simple(): Piece {
    const start = this.index;
    const isLabel = /^(?:case|default)$/.test(this.peek()?.type ?? "") || this.peek(1)?.type === ":";
    let needsSemicolon = false;
    let isComplete = false;
    let hasDirective = false;
    do {
      const { type } = this.nodes[this.index++] as Piece;
      needsSemicolon ||= NEEDS_SEMICOLON.has(type);
      hasDirective ||= type === "directive";
      isComplete = type === ";" || (type === "block" && !needsSemicolon && this.startsStatement());
      if (isLabel && type === ":") break;
    } while (!isComplete && this.peek() && !this.startsControl());
    const statement = wrap("statement", parseExpressions(this.nodes.slice(start, this.index), this.dialect));
    this.isComplete = isComplete && !hasDirective;
    return statement;
  }

  private startsStatement(): boolean {
    const next = this.peek();
    if (!next || STARTS_STATEMENT.has(next.type)) return true;
    return (next.type === "identifier" || this.dialect.keywords.has(next.type)) && !CONTINUES_STATEMENT.has(next.type);
  }
}
