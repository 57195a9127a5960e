import { type Draft, draftOf } from "../shared/drafts.ts";
import type { Scanner } from "./scanner.ts";

const NAME = /[A-Za-z_]\w*/y;
const UNQUOTED = /(?:[^\s|&;()<>'"`$\\]|\\[^\n]|\r)+/y;
const ARITHMETIC_TOKEN = /\d[\w#@]*|<<=|>>=|\+\+|--|\*\*|&&|\|\||<<|>>|[-+*/%<>=!&|^]=|[\s\S]/y;

/** Reads words, with their quotes and expansions. */
export class WordReader {
  constructor(
    private readonly scan: Scanner,
    /** Reads commands, up to a `)` or the end. */
    private readonly commands: () => Draft,
  ) {}

  /** `isRegex` is for the right side of `=~`, where brackets and `|` belong to the word. */
  word(isRegex = false): Draft | undefined {
    const { scan } = this;
    const parts: Draft[] = [];
    let depth = 0;
    for (;;) {
      // The brackets of a pattern such as `@(a|b)`.
      const opens = scan.take("literal", isRegex || depth > 0 ? /\(/y : /(?<=[?*+@!])\((?!\))/y);
      const closes = !opens && depth > 0 ? scan.take("literal", /\)/y) : undefined;
      depth += opens ? 1 : closes ? -1 : 0;
      const part =
        opens ??
        closes ??
        scan.take("literal", UNQUOTED) ??
        this.quotedOrExpanded() ??
        this.substitution(/[<>]\(/y) ??
        (depth > 0 || isRegex ? scan.take("literal", depth > 0 ? /[\s|&;<>]/y : /\|/y) : undefined);
      if (part) parts.push(part);
      else if (parts.length === 0 || !scan.take("", /\\\n/y)) break;
    }
    return parts.length > 0 ? draftOf("word", parts) : undefined;
  }

  /** The parts of a double-quoted string or of a here-document, whose plain text is what `text` matches. */
  interpolated(type: string, text: RegExp): Draft[] {
    const parts: Draft[] = [];
    for (;;) {
      const part = this.scan.take(type, text) ?? this.expansion(type === "quoted_text") ?? this.scan.take(type, /\$/y);
      if (!part) return parts;
      parts.push(part);
    }
  }

  /** `((…))` or `$((…))`. Undefined, with nothing read, if the brackets turn out to be two subshells. */
  arithmetic(opening: RegExp): Draft | undefined {
    const { scan } = this;
    if (!scan.peek(opening) || !this.closesWithPair()) return undefined;
    const open = scan.expect("syntax", opening);
    return draftOf("arithmetic", [open, ...this.arithmeticUntil(/\)/y), scan.expect("syntax", /\)\)/y)]);
  }

  /** `[…]` after an array's name. */
  subscript(): Draft[] {
    const open = this.scan.take("operator", /\[/y);
    if (!open) return [];
    // A key with a space between two words is not arithmetic.
    const key = this.scan.take("literal", /[\w.-]*\w +\w[\w .-]*(?=\])/y);
    return [open, ...(key ? [key] : this.arithmeticUntil(/\]/y)), this.scan.expect("operator", /\]/y)];
  }

  private closesWithPair(): boolean {
    const { source, at } = this.scan;
    const inner = this.scan.partnerOf(source.indexOf("(", at) + 1);
    return inner === -1 || source[inner + 1] === ")";
  }

  private arithmeticUntil(closing: RegExp): Draft[] {
    const { scan } = this;
    const parts: Draft[] = [];
    for (let depth = 0; ; ) {
      scan.take("", /(?:\s|\\\n)+/y);
      if (scan.done || (depth === 0 && scan.peek(closing))) return parts;
      if (scan.peek(/[([]/y)) depth++;
      else if (scan.peek(/[)\]]/y)) depth--;
      parts.push(scan.take("name", NAME) ?? this.quotedOrExpanded() ?? scan.expect("operator", ARITHMETIC_TOKEN));
    }
  }

  private quotedOrExpanded(): Draft | undefined {
    const { scan } = this;
    if (scan.peek(/'/y)) return scan.take("single_quoted", /'[^']*'/y) ?? scan.fail(/[\s\S]+/y);
    const open = scan.take("syntax", /\$?"/y);
    if (!open) {
      const escaped = scan.take("ansi_quoted", /\$'[^'\\]*(?:\\[\s\S][^'\\]*)*'/y);
      return escaped ?? this.expansion() ?? scan.take("literal", /\$/y);
    }
    const parts = this.interpolated("quoted_text", /[^"`$\\]+|\\[\s\S]/y);
    return draftOf("double_quoted", [open, ...parts, scan.expect("syntax", /"/y)]);
  }

  private expansion(inQuotes = false): Draft | undefined {
    const { scan } = this;
    if (!scan.peek(/[$`]/y)) return undefined;
    return scan.nested(() => {
      const dollar = scan.take("syntax", /\$(?=[\w@*#?$!-])/y);
      if (dollar) return draftOf("expansion", [dollar, scan.take("name", NAME) ?? scan.expect("operator", /./y)]);
      const bracket = scan.take("syntax", /\$\[/y);
      if (bracket)
        return draftOf("arithmetic", [bracket, ...this.arithmeticUntil(/\]/y), scan.expect("syntax", /\]/y)]);
      return this.arithmetic(/\$\(\(/y) ?? this.substitution(/\$\(/y) ?? this.braced() ?? this.backquoted(inQuotes);
    });
  }

  private substitution(opening: RegExp): Draft | undefined {
    const { scan } = this;
    const open = scan.take(scan.peek(/\$/y) ? "syntax" : "operator", opening);
    if (!open) return undefined;
    // A line break in here does not start the here-documents of the command outside.
    const outer = scan.pendingDocuments.splice(0);
    const commands = this.commands();
    scan.pendingDocuments.unshift(...outer);
    return draftOf("substitution", [open, commands, scan.expect("syntax", /\)/y)]);
  }

  private backquoted(inQuotes: boolean): Draft | undefined {
    const { scan } = this;
    if (!scan.peek(/`/y)) return undefined;
    const whole = scan.peek(/`[^`\\]*(?:\\[\s\S][^`\\]*)*`/y);
    if (!whole) return scan.fail(/[\s\S]+/y);
    const end = scan.at + whole.length - 1;
    const open = scan.expect("syntax", /`/y);
    // The shell removes these backslashes before it parses the commands.
    const script = whole.slice(1, -1).replace(inQuotes ? /\\([`$\\"])/g : /\\([`$\\])/g, "$1");
    const inner = scan.upTo(end, () => {
      if (script.length < whole.length - 2) scan.respell(script);
      const parts = [this.commands(), ...(scan.done ? [] : [scan.fail(/[\s\S]+/y)])];
      return parts.map((part) => spelledBy(scan.source, part));
    });
    return draftOf("substitution", [open, ...inner, scan.expect("syntax", /`/y)]);
  }

  private braced(): Draft | undefined {
    const { scan } = this;
    const open = scan.take("syntax", /\$\{/y);
    if (!open) return undefined;
    const prefix = scan.take("operator", /[#!](?=\w)/y);
    const name = scan.take("name", NAME) ?? scan.take("operator", /\d+|[@*#?$!-]/y);
    const parts = [open, prefix, name, ...this.subscript()].filter((part) => part !== undefined);
    const slice = scan.take("operator", /:(?![-=?+])/y);
    if (slice) parts.push(slice, ...this.arithmeticUntil(/\}/y));
    while (!scan.done && !scan.peek(/\}/y)) {
      // Between double quotes, as in "${a:-it's}", an apostrophe may have no partner.
      const text = scan.take("literal", /(?:[^}'"`$\\]|\\[\s\S]|'(?![^'\n]*'))+/y);
      parts.push(text ?? this.quotedOrExpanded() ?? scan.fail(/[\s\S]/y));
    }
    return draftOf("expansion", [...parts, scan.expect("syntax", /\}/y)]);
  }
}

function spelledBy(source: string, draft: Draft): Draft {
  return { source, ...draft, children: draft.children?.map((child) => spelledBy(source, child)) };
}
