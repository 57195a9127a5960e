import { type Draft, draftOf } from "../shared/drafts.ts";
import type { Scanner } from "./scanner.ts";
import type { WordReader } from "./words.ts";

const REDIRECTION = /(?:\d+|\{\w+\})?(?:<<<|<<-?|<[&>]|>[>&|]|[<>](?!\())|&>>?/y;
const ASSIGNED_NAME = /[A-Za-z_]\w*(?=(?:\[[^[\]\n]*\])?\+?=)/y;
/** As in `a[b[0]]=1`. */
const NAME_WITH_NESTED_KEY =
  /[A-Za-z_]\w*(?=\[[^[\]\n]*\[)(?:(?=\[(?:[^[\]\n]|\[[^\]\n]*\])*\]\+?=)|(?<unclosed>\[(?:[^[\]\n]|\[[^\]\n]*\]?)*))/y;
const DECLARES = /^(declare|typeset|local|export|readonly)$/;
/** Commands whose arguments are the names of functions or variables. */
const TAKES_NAMES = /^(declare|typeset|local|export|readonly|unset|trap|complete|type|read)$/;
const PLAIN_NAME = /^[A-Za-z_][\w:.-]*$/;

/** Reads assignments, words and redirections, up to the operator that ends the command. */
export function simpleCommand(scan: Scanner, words: WordReader): Draft | undefined {
  const parts: Draft[] = [];
  let command: string | undefined;
  for (; ; scan.skipBlanks()) {
    const mayAssign = command === undefined || DECLARES.test(command) || scan.peek(/\w+\+?=\(/y);
    const part = redirection(scan, words) ?? (mayAssign ? assignment(scan, words) : undefined) ?? words.word();
    if (!part) return parts.length > 0 ? draftOf("command", parts) : undefined;
    parts.push(part);
    if (part.type !== "word") continue;
    const text = scan.source.slice(part.start, part.end);
    if (PLAIN_NAME.test(text) && (command === undefined || TAKES_NAMES.test(command)))
      part.children = [{ type: "name", start: part.start, end: part.end }];
    if (command === undefined) part.field = "command";
    command ??= text;
  }
}

function assignment(scan: Scanner, words: WordReader): Draft | undefined {
  const name = scan.take("name", ASSIGNED_NAME) ?? scan.take("name", NAME_WITH_NESTED_KEY);
  if (!name) return undefined;
  const target = [name, ...words.subscript(), scan.expect("operator", /\+?=/y)];
  const value = array(scan, words) ?? words.word();
  return draftOf("assignment", value ? [...target, value] : target);
}

function array(scan: Scanner, words: WordReader): Draft | undefined {
  const open = scan.take("syntax", /\(/y);
  if (!open) return undefined;
  const items = [open];
  for (;;) {
    scan.skipLines();
    const item = words.word();
    if (!item) return draftOf("array", [...items, scan.expect("syntax", /\)/y)]);
    items.push(item);
  }
}

export function redirection(scan: Scanner, words: WordReader): Draft | undefined {
  const operator = scan.take("operator", REDIRECTION);
  if (!operator) return undefined;
  scan.skipBlanks();
  const target = words.word() ?? scan.fail();
  const spelled = scan.source.slice(operator.start, operator.end);
  if (!/(?<!<)<<-?$/.test(spelled)) return draftOf("redirection", [operator, target]);

  const document: Draft = { ...target, type: "document", children: [] };
  const delimiter = scan.source.slice(target.start, target.end);
  scan.pendingDocuments.push(() => readDocument(scan, words, document, delimiter, spelled.endsWith("-")));
  return draftOf("redirection", [operator, document]);
}

/** A much longer one cannot be compiled into a pattern. */
const LONGEST_DELIMITER = 10_000;

/** Fills in a here-document, whose lines come after the rest of its command's line. */
function readDocument(scan: Scanner, words: WordReader, document: Draft, delimiter: string, isIndented: boolean): void {
  const unquoted = delimiter.replace(/['"\\]/g, "");
  const lastLine = new RegExp(`^${isIndented ? "\t*" : ""}${unquoted.replace(/[^\w\s]/g, "\\$&")}(?=\\)?$)`, "gm");
  lastLine.lastIndex = scan.at;
  const found = unquoted.length > LONGEST_DELIMITER ? null : lastLine.exec(scan.source);
  if (!found) scan.errors.push({ start: document.start, end: document.end });
  const [start, end] = [scan.at, found?.index ?? scan.source.length];
  const parts = scan.upTo(end, () =>
    unquoted === delimiter
      ? words.interpolated("document_text", /[^`$\\]+|\\[\s\S]?/y)
      : [{ type: "raw_text", start, end }],
  );
  scan.at += found?.[0].length ?? 0;
  document.children = [...parts, { type: "syntax", start: end, end: scan.at }];
}
