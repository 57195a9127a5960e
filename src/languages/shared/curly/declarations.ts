import type { Dialect } from "./dialect.ts";
import { joinNames, nestAngles } from "./names.ts";
import { inside, isOneOf, looksLikeMacro, type Piece, refill, words, wrap } from "./pieces.ts";
import { parseExpressions, parseNested } from "./statements.ts";

const ACCESS = words("public protected private signals Q_SIGNALS");
/** After a block: more member initialisers, a handler, or a property's first value. */
const CONTINUES_DECLARATION = words(", block catch = ...");
const BETWEEN_DECLARATIONS = words("directive unparsed");

/**
 * Splits the content of a file, namespace or type into `namespace_declaration`, `type_declaration`, `declaration`,
 * `access_label` and `macro_use` pieces, and directives. The block that holds members or code is in the field `body`.
 */
export function parseDeclarations(nodes: readonly Piece[], dialect: Dialect, source: string): Piece[] {
  return new DeclarationReader(nestAngles(nodes), dialect, source).readAll();
}

class DeclarationReader {
  private index = 0;
  private readonly found: Piece[] = [];

  constructor(
    private readonly nodes: readonly Piece[],
    private readonly dialect: Dialect,
    private readonly source: string,
  ) {}

  readAll(): Piece[] {
    while (this.index < this.nodes.length) {
      const node = this.nodes[this.index] as Piece;
      if (BETWEEN_DECLARATIONS.has(node.type) || node.type === ";") {
        this.found.push(node.type === ";" ? { ...node, type: "optional" } : node);
        this.index++;
      } else if (node.type === "block") this.attachBody(node);
      else this.found.push(this.accessLabel() ?? this.macroUse() ?? this.declaration());
    }
    return this.found;
  }

  private takeUntil(end: number): Piece[] {
    const taken = this.nodes.slice(this.index, end);
    this.index = end;
    return taken;
  }

  private accessLabelEnd(start: number): number | undefined {
    if (!ACCESS.has(this.nodes[start]?.text ?? "")) return undefined;
    // Qt writes `public slots:`.
    const colon = start + (this.nodes[start + 1]?.type === "identifier" ? 2 : 1);
    return this.nodes[colon]?.type === ":" ? colon + 1 : undefined;
  }

  private accessLabel(): Piece | undefined {
    const end = this.accessLabelEnd(this.index);
    return end === undefined ? undefined : wrap("access_label", this.takeUntil(end));
  }

  /** Macros with no `;` that stand apart from the next declaration. They count as its context, so layout decides no fingerprint. */
  private macroUse(): Piece | undefined {
    let end = this.index;
    while (this.dialect.hasMacros && looksLikeMacro(this.nodes[end])) {
      end += this.nodes[end + 1]?.type === "parentheses" ? 2 : 1;
      const next = this.nodes[end];
      const gap = this.source.slice(this.nodes[end - 1]?.end, next?.start);
      const standsApart = /\n\s*[\n/]/.test(gap) && /^\w/.test(next?.text ?? "");
      if (!next || next.type === "directive" || standsApart || this.accessLabelEnd(end)) {
        return wrap("macro_use", parseExpressions(this.takeUntil(end), this.dialect));
      }
    }
    return undefined;
  }

  /** A block with no head: K&R C declares its parameters, each with a `;`, between a function's name and its body. */
  private attachBody(block: Piece): void {
    this.index++;
    block.field = "body";
    const from = this.found.findLastIndex((item) => item.children.some(({ type }) => type === "declarator"));
    const head = from === -1 ? [] : this.found.splice(from);
    const parts = head.flatMap((item) => (item.type === "declaration" ? item.children : [item]));
    this.found.push(wrap("declaration", [...parts, parseNested(block, this.dialect)]));
  }

  private declaration(): Piece {
    const head: Piece[] = [];
    let type = "declaration";
    let hasValue = false;
    for (let node = this.nodes[this.index]; node; node = this.nodes[this.index]) {
      if (node.type !== "block" && this.dialect.hasMacros && head.length > 0 && this.accessLabelEnd(this.index)) break;
      this.index++;
      head.push(node);
      if (node.type === ";") break;
      hasValue ||= (node.type === "=" || node.type === "=>") && head.at(-2)?.type !== "operator";
      if (node.type !== "block" || hasValue || type === "type_declaration" || isConstraint(head)) continue;
      type = this.parseMembers(node, head.slice(0, -1)) ?? type;
      if (type === "type_declaration" && this.dialect.hasMacros) continue;
      if (type === "declaration" && this.continuesAfterBlock()) continue;
      node.field = "body";
      break;
    }
    const parts = joinNames(head, true);
    for (const part of parts) if (type === "declaration" || part.field !== "body") parseNested(part, this.dialect);
    return wrap(type, parts);
  }

  private continuesAfterBlock(): boolean {
    let next = this.index;
    while (this.nodes[next]?.type === "directive") next++;
    return isOneOf(this.nodes[next], CONTINUES_DECLARATION);
  }

  /** If the block holds members, parses it and returns the declaration's type. */
  private parseMembers(block: Piece, head: readonly Piece[]): string | undefined {
    const isNamespace =
      head.some(({ type }) => type === "namespace") ||
      (head.at(-2)?.type === "extern" && head.at(-1)?.type === "string_literal");
    const keyword = isNamespace ? undefined : head[this.dialect.typeKeyword(head)];
    if (!isNamespace && !keyword) return undefined;
    block.field = "body";
    if (keyword) keyword.field = "keyword";
    const content = inside(block);
    refill(
      block,
      keyword?.type === "enum" ? this.enumerators(content) : parseDeclarations(content, this.dialect, this.source),
    );
    return isNamespace ? "namespace_declaration" : "type_declaration";
  }

  private enumerators(nodes: readonly Piece[]): Piece[] {
    const result: Piece[] = [];
    for (const node of parseExpressions(nestAngles(nodes), this.dialect)) {
      const last = result.at(-1);
      if (node.type === "," || node.type === "directive") result.push(node);
      else if (last?.type !== "enumerator") result.push(wrap("enumerator", [node]));
      else {
        last.children.push(node);
        last.end = node.end;
      }
    }
    return result;
  }
}

/** The block of `requires { … }` or `requires (T a) { … }`, as opposed to a body after `requires (A && B)`. */
function isConstraint(head: readonly Piece[]): boolean {
  return head.at(-2)?.text === "requires" || (head.at(-3)?.text === "requires" && head.at(-4)?.text === "requires");
}
