import { type Draft, draftOf, finish } from "../shared/drafts.ts";
import type { SyntaxTree } from "../syntax.ts";
import { nestBrackets } from "./brackets.ts";
import { headerAt, isRoutine } from "./headers.ts";
import { dottedName, markNames, nameDraft } from "./names.ts";
import { splitStatements } from "./statements.ts";
import { type SqlText, spelling, Tokenizer } from "./tokenizer.ts";

const MYSQL_SIGNS =
  /^(?:delimiter\s|(?:create|drop|insert|alter|lock)\b[\w ]{0,40}`)|\)\s*engine\s*=|\bauto_increment\b/m;

export function parse(source: string): SyntaxTree {
  const folded = source.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  const looksLikeMySql = MYSQL_SIGNS.test(folded.replace(/--.*/g, ""));
  const parseAs = (isMySql: boolean): SyntaxTree => parseText({ source, folded, isMySql, comments: [], errors: [] });
  const tree = parseAs(looksLikeMySql);
  if (tree.errors.length === 0) return tree;
  // Nothing in a file names its dialect, and the dialects disagree on where a string or a comment ends.
  const other = parseAs(!looksLikeMySql);
  return other.errors.length === 0 ? other : tree;
}

function parseText(text: SqlText): SyntaxTree {
  const { source, comments, errors } = text;
  const statements = splitStatements(tokensBetween(text, 0, source.length), errors);
  const children = statements.map((tokens) => statement(tokens, text));
  const root = finish({ type: "file", start: 0, end: source.length, children }, source);
  return { root, comments: comments.sort((a, b) => a.start - b.start), errors };
}

function tokensBetween(text: SqlText, start: number, end: number): Draft[] {
  return nestBrackets(new Tokenizer(text, start, end).run(), text.errors);
}

function statement(written: Draft[], text: SqlText): Draft {
  const header = headerAt(written, 0);
  const tokens = isRoutine(header) || spelling(written[0]) === "do" ? withParsedBody(written, text) : written;
  const name = header ? dottedName(tokens, header.nameAt) : [];
  if (!header || name.length === 0 || (name.length === 1 && spelling(name[0]) === "on"))
    return draftOf("statement", markNames(tokens, header?.object === "index"));
  const prefix = tokens.slice(0, header.nameAt);
  return draftOf("statement", [
    ...prefix.map((token, index) => (index === header.objectAt ? { ...token, field: "object" } : token)),
    { ...nameDraft("reference", name), field: "name" },
    ...markNames(tokens.slice(header.nameAt + name.length), /^(index|trigger|policy)$/.test(header.object)),
  ]);
}

/** A dollar-quoted body is code if it is SQL. In any other language its white space and case may matter. */
function withParsedBody(tokens: Draft[], text: SqlText): Draft[] {
  const language = tokens.find((_, index) => spelling(tokens[index - 1]) === "language");
  if (language && !/^['"]?(plpg)?sql['"]?$/.test(text.folded.slice(language.start, language.end))) return tokens;
  return tokens.map((token, index) => {
    if (token.type !== "dollar_string" || !/^(as|do|plpgsql)$/.test(spelling(tokens[index - 1]))) return token;
    const tagLength = text.source.indexOf("$", token.start + 1) + 1 - token.start;
    const code = tokensBetween(text, token.start + tagLength, token.end - tagLength);
    if (code.at(-1)?.type === "terminator") code.pop();
    const closingTag = { type: "tag", start: token.end - tagLength, end: token.end };
    return { ...token, type: "body", children: [...markNames(code), closingTag] };
  });
}
