import type { Draft } from "../shared/drafts.ts";
import type { Span } from "../syntax.ts";
import { type Header, headerAt, isRoutine } from "./headers.ts";
import { spelling } from "./tokenizer.ts";

const SEPARATORS = new Set(["terminator", "batch_end"]);
/** What T-SQL may put after a table or an index with no `;` between. */
const NEXT_STATEMENT = /^(insert|print|exec|declare|end|grant)$/;

/** The tokens of each statement, without what ends it. */
export function splitStatements(tokens: readonly Draft[], errors: Span[]): Draft[][] {
  const statements: Draft[][] = [];
  for (let start = 0; start < tokens.length; ) {
    if (SEPARATORS.has(tokens[start]?.type ?? "")) {
      start++;
      continue;
    }
    const header = headerAt(tokens, start);
    const isBatch = header !== undefined && isRoutine(header) && fillsBatch(tokens, header);
    const end = isBatch ? batchEnd(tokens, start) : statementEnd(tokens, start, header, errors);
    const statement = tokens.slice(start, end);
    // In T-SQL the semicolons are optional.
    statements.push(isBatch ? statement.filter((token) => token.type !== "terminator") : statement);
    start = end;
  }
  return statements;
}

/** A T-SQL routine has its code straight after AS, and needs no BEGIN: it runs to the end of the batch. */
function fillsBatch(tokens: readonly Draft[], header: Header): boolean {
  for (let at = header.nameAt; at < tokens.length && !SEPARATORS.has(tokens[at]?.type ?? ""); at++) {
    const word = spelling(tokens[at]);
    if (/^(begin|referencing|return|select|each|do)$/.test(word)) return false;
    if (word === "as") return !/string$|^exact$/.test(tokens[at + 1]?.type ?? "");
  }
  return false;
}

function batchEnd(tokens: readonly Draft[], start: number): number {
  for (let at = start + 3; at < tokens.length; at++) {
    const next = headerAt(tokens, at);
    if (tokens[at]?.type === "batch_end" || (next?.verb === "create" && (isRoutine(next) || next.object === "view")))
      return at;
  }
  return tokens.length;
}

function statementEnd(tokens: readonly Draft[], start: number, header: Header | undefined, errors: Span[]): number {
  if (tokens[start]?.type === "client_command") return start + 1;
  const hasBlocks = isRoutine(header);
  const blocks: Draft[] = [];
  let at = header ? header.objectAt + 1 : start + 1;
  for (; at < tokens.length; at++) {
    const token = tokens[at] as Draft;
    if (token.type === "batch_end") break;
    if (token.type === "copy_data") return at + 1;
    if (blocks.length === 0 && (token.type === "terminator" || startsStatement(tokens, start, at, header))) break;
    if (!hasBlocks || spelling(tokens[at - 1]) === ".") continue;
    const word = spelling(token);
    if (word === "begin" || (word === "case" && spelling(tokens[at - 1]) !== "end")) blocks.push(token);
    else if (word === "end" && !/^(if|loop|while|repeat)$/.test(spelling(tokens[at + 1]))) blocks.pop();
  }
  errors.push(...blocks);
  return at;
}

function startsStatement(tokens: readonly Draft[], start: number, at: number, current: Header | undefined): boolean {
  if (tokens[at]?.type === "client_command") return true;
  if (isRoutine(current) || /^(grant|revoke|deny|show|explain)$/.test(spelling(tokens[start]))) return false;
  if (current?.verb === "create" && /^(table|index)$/.test(current.object) && NEXT_STATEMENT.test(spelling(tokens[at])))
    return tokens[at - 1]?.type === "group" && tokens[current.nameAt + 1]?.type !== "word";
  const next = headerAt(tokens, at);
  // `DROP INDEX` and `ALTER type` are also clauses of ALTER TABLE.
  return next !== undefined && (next.verb === "create" || (next.object === "table" && next.objectAt === at + 1));
}
