import { type Draft, draftOf, finish } from "../shared/drafts.ts";
import type { SyntaxTree } from "../syntax.ts";
import { Scanner } from "./scanner.ts";
import { redirection, simpleCommand } from "./simple-commands.ts";
import { WordReader } from "./words.ts";

/** Reserved words count only as whole words. */
function reserved(words: string): RegExp {
  return new RegExp(`(?:${words})(?=[\\s;&|()<>]|\\\\\\n|$)`, "y");
}

const OPENING = reserved("if|while|until|for|select|case|function|\\{|\\[\\[");
const CLOSING = reserved("then|elif|else|fi|do|done|esac|\\}");
const PREFIX = reserved("!|time(?: +-p)?|coproc(?: +\\w+(?= +[{(]))?");
const [THEN, ELIF, ELSE, FI] = [reserved("then"), reserved("elif"), reserved("else"), reserved("fi")];
const [DO, DONE, IN, ESAC] = [reserved("do"), reserved("done"), reserved("in"), reserved("esac")];
const TEST_END = reserved("\\]\\]");
const FUNCTION_NAME = /[^\s|&;()<>'"`$\\=]+/y;
const FUNCTION_START = /[^\s|&;()<>'"`$\\=]+[ \t]*\([ \t]*\)/y;

/**
 * The tree-sitter grammar refuses ordinary scripts (`for f do`, many here-documents), and loses white space that
 * means something, so shell is parsed here. Leaves of the type `syntax` say nothing that the tree's shape does not.
 */
export function parse(source: string): SyntaxTree {
  const scan = new Scanner(source);
  const children = new Parser(scan).script();
  const root = finish({ type: "script", start: 0, end: source.length, children }, source);
  return { root, comments: scan.comments, errors: scan.errors };
}

class Parser {
  private readonly words: WordReader;

  constructor(private readonly scan: Scanner) {
    this.words = new WordReader(scan, () => this.list());
  }

  script(): Draft[] {
    const { scan } = this;
    const interpreter = scan.take("interpreter", /#!.*/y);
    const parts = interpreter ? [interpreter, this.list()] : [this.list()];
    while (!scan.done) parts.push(scan.fail(/\w+|[\s\S]/y), this.list());
    return parts;
  }

  private list(): Draft {
    const { scan } = this;
    const commands: Draft[] = [];
    for (;;) {
      scan.skipLines();
      const command = this.chain("chain", /&&|\|\|/y, () =>
        this.chain("pipeline", /\|&|\|(?!\|)/y, () => this.command()),
      );
      if (!command) break;
      const background = scan.take("operator", /&/y);
      commands.push(background ? draftOf("background", [command, background]) : command);
      if (!background && !scan.take("", /;(?![;&])/y) && !scan.peek(/\n/y)) break;
    }
    return commands.length > 0 ? draftOf("list", commands) : { type: "list", start: scan.at, end: scan.at };
  }

  /** A list that the shell does not allow to be empty. */
  private body(): Draft {
    const list = this.list();
    return list.children ? list : this.scan.fail();
  }

  private chain(type: string, joiner: RegExp, item: () => Draft | undefined): Draft | undefined {
    const first = item();
    if (!first) return undefined;
    const parts = [first];
    for (let operator = this.scan.take("operator", joiner); operator; operator = this.scan.take("operator", joiner)) {
      this.scan.skipLines();
      parts.push(operator, item() ?? this.scan.fail());
    }
    return parts.length > 1 ? draftOf(type, parts) : first;
  }

  private command(): Draft | undefined {
    const { scan } = this;
    if (scan.peek(CLOSING)) return undefined;
    return scan.nested(() => {
      const prefix = scan.take("keywords", PREFIX);
      scan.skipBlanks();
      if (prefix) return draftOf("prefixed", [prefix, this.command() ?? { ...prefix, type: "syntax" }]);
      const compound = this.compound();
      if (!compound) return simpleCommand(scan, this.words);
      const redirections = this.repeat(() => redirection(scan, this.words));
      return redirections.length > 0 ? draftOf("redirected", [compound, ...redirections]) : compound;
    });
  }

  private repeat(read: () => Draft | undefined): Draft[] {
    const items: Draft[] = [];
    for (;;) {
      this.scan.skipBlanks();
      const item = read();
      if (!item) return items;
      items.push(item);
    }
  }

  private compound(): Draft | undefined {
    const { scan } = this;
    const arithmetic = this.words.arithmetic(/\(\(/y);
    if (arithmetic) return draftOf("arithmetic_command", [arithmetic]);
    const bracket = scan.take("syntax", /\(/y);
    if (bracket) return draftOf("subshell", [bracket, this.body(), scan.expect("syntax", /\)/y)]);
    const word = scan.peek(OPENING);
    const keyword = scan.take("operator", OPENING);
    if (!keyword) return scan.peek(FUNCTION_START) ? this.function([]) : undefined;
    scan.skipBlanks();
    switch (word) {
      case "function":
        return this.function([{ ...keyword, type: "syntax" }]);
      case "{":
        return draftOf("group", [keyword, this.body(), scan.expect("syntax", /\}/y)]);
      case "[[":
        return this.test(keyword);
      case "if":
        return this.conditional(keyword);
      case "case":
        return this.cases(keyword);
      case "while":
      case "until":
        return draftOf("loop", [keyword, this.body(), ...this.loopBody()]);
      default:
        return draftOf("loop", [keyword, ...this.loopHeader(), ...this.loopBody()]);
    }
  }

  private function(keyword: Draft[]): Draft {
    const { scan } = this;
    const name = scan.expect("name", FUNCTION_NAME);
    scan.take("", /[ \t]*\([ \t]*\)/y);
    scan.skipLines();
    return draftOf("function", [...keyword, name, { ...(this.command() ?? scan.fail()), field: "body" }]);
  }

  private conditional(keyword: Draft): Draft {
    const { scan } = this;
    const parts: Draft[] = [];
    for (let opening: Draft | undefined = keyword; opening; opening = scan.take("operator", ELIF)) {
      parts.push(opening, { ...this.body(), field: "condition" }, scan.expect("syntax", THEN), this.body());
    }
    const otherwise = scan.take("operator", ELSE);
    if (otherwise) parts.push(otherwise, this.body());
    return draftOf("if", [...parts, scan.expect("syntax", FI)]);
  }

  private loopHeader(): Draft[] {
    const { scan } = this;
    const parts = [this.words.arithmetic(/\(\(/y) ?? scan.expect("name", /\w+/y)];
    scan.skipLines();
    const keyword = scan.take("operator", IN);
    const values = keyword ? [keyword, ...this.repeat(() => this.words.word())] : [];
    scan.take("", /;/y);
    scan.skipLines();
    return [...parts, ...values];
  }

  private loopBody(): Draft[] {
    const { scan } = this;
    const brace = scan.take("syntax", /\{/y);
    return [brace ?? scan.expect("syntax", DO), this.body(), scan.expect("syntax", brace ? /\}/y : DONE)];
  }

  private cases(keyword: Draft): Draft {
    const { scan } = this;
    const parts = [keyword, this.words.word() ?? scan.fail()];
    scan.skipLines();
    parts.push(scan.expect("syntax", IN));
    for (scan.skipLines(); !scan.peek(ESAC); scan.skipLines()) {
      scan.take("", /\(/y);
      const patterns = this.repeat(() => this.words.word() ?? scan.take("operator", /\|/y));
      if (patterns.length === 0) break;
      const item = [draftOf("patterns", patterns), scan.expect("syntax", /\)/y), this.list()];
      const end = scan.take("operator", /;;?&/y) ?? scan.take("syntax", /;;/y);
      parts.push(draftOf("case_item", end ? [...item, end] : item));
      if (!end) break;
    }
    return draftOf("case", [...parts, scan.expect("syntax", ESAC)]);
  }

  private test(keyword: Draft): Draft {
    const { scan } = this;
    const parts = [keyword];
    for (scan.skipLines(); !scan.peek(TEST_END); scan.skipLines()) {
      const previous = parts.at(-1) as Draft;
      const isRegex = scan.source.slice(previous.start, previous.end) === "=~";
      const part = this.words.word(isRegex) ?? scan.take("operator", /&&|\|\||[()<>]/y);
      if (!part) break;
      parts.push(part);
    }
    return draftOf("test", [...parts, scan.expect("syntax", TEST_END)]);
  }
}
