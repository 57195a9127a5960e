import { type Draft, draftOf } from "../shared/drafts.ts";
import { spelling } from "./tokenizer.ts";

const RESERVED = new Set(
  `all and any array as begin between by case cast check conflict constraint create cross declare default delete distinct
  each else end except exists false filter for foreign from full function group having if in index inherits inner insert intersect
  into is join key lateral left like limit loop not null of offset on only or order outer over primary procedure
  references return returning returns right row select set setof table then true union unique update using values when
  where while with`.split(/\s+/),
);
const BEFORE_TABLE =
  /^(from|join|into|update|table|references|truncate|only|exists|view|using|like|copy|insert|delete|merge)$/;
const BEFORE_TYPE = /^(::|returns|setof|of|type|sequence|index|trigger)$/;
const BEFORE_ROUTINE = /^(call|exec|execute|function|procedure)$/;
const ENDS_TABLE_LIST = /^(where|group|order|having|select|set|returning|limit|window|union|values|into|loop)$/;

/** The tokens of the dotted name that starts at an index. */
export function dottedName(tokens: readonly Draft[], start: number): Draft[] {
  const isPart = (token: Draft | undefined): boolean => token?.type === "word" || token?.type === "quoted";
  // A template may supply the schema.
  if (!isPart(tokens[start]) && tokens[start]?.type !== "exact") return [];
  let end = start + 1;
  while (/^\.\.?$/.test(spelling(tokens[end])) && isPart(tokens[end + 1])) end += 2;
  return isPart(tokens[end - 1]) ? tokens.slice(start, end) : [];
}

/** A dotted name, of whose parts the one at `index` may be a symbol. */
export function nameDraft(type: string, parts: readonly Draft[], index = parts.length - 1): Draft {
  const children = parts.map((part, position): Draft[] => {
    if (position !== index) return [part];
    if (part.type !== "quoted") return [{ ...part, type: "identifier" }];
    const { start, end } = part;
    return [
      { ...part, type: "quote", end: start + 1 },
      { ...part, type: "identifier", start: start + 1, end: end - 1 },
      { ...part, type: "quote", start: end - 1 },
    ];
  });
  return draftOf(type, children.flat());
}

/**
 * Wraps the names that may be symbols in `call` and `reference` nodes. Their place tells them from columns.
 * `onTable` says that the first ON is followed by a table, as in an index or a trigger, and `areTables` that every
 * name is one.
 */
export function markNames(tokens: readonly Draft[], onTable = false, areTables = false): Draft[] {
  const marked: Draft[] = [];
  let inTableList = false;
  let expectsOn = onTable;
  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at] as Draft;
    const word = spelling(token);
    const before = spelling(tokens[at - 1]);
    const parts = dottedName(tokens, at);
    if (word === "from") inTableList = true;
    else if (token.type === "terminator" || ENDS_TABLE_LIST.test(word)) inTableList = false;
    if (parts.length === 0 || (parts.length === 1 && RESERVED.has(word))) {
      marked.push(
        token.type === "group"
          ? { ...token, children: markNames(token.children ?? [], false, before === "inherits") }
          : token,
      );
      at++;
      continue;
    }
    const after = tokens[at + parts.length];
    const hasArguments = spelling(after?.children?.[0]) === "(";
    const followsOn = expectsOn && before === "on";
    if (followsOn) expectsOn = false;
    const isSource = before === "from" || before === "join" || (inTableList && before === ",");
    const isTable = areTables || followsOn || isSource || BEFORE_TABLE.test(before);
    if (BEFORE_ROUTINE.test(before) || (hasArguments && (isSource || !isTable))) marked.push(nameDraft("call", parts));
    else if (isTable || BEFORE_TYPE.test(before) || isTypePosition(tokens, at))
      marked.push(nameDraft("reference", parts));
    else if (parts.length > 1) marked.push(nameDraft("reference", parts, parts.length - 3));
    else if (spelling(after) === "%") marked.push(nameDraft("reference", parts));
    else if (spelling(after) === "as" && tokens[at + 2]?.type === "group")
      marked.push(nameDraft("common_table", parts));
    else marked.push(token);
    at += parts.length;
  }
  return marked;
}

/** The word after the name that starts a column, a parameter or a variable. */
function isTypePosition(tokens: readonly Draft[], at: number): boolean {
  const name = tokens[at - 1];
  if (!name || !/^(word|quoted|variable)$/.test(name.type) || RESERVED.has(spelling(name))) return false;
  return (
    tokens[at - 2]?.type === "terminator" || /^([(,]|column|add|declare|in|out|inout)$/.test(spelling(tokens[at - 2]))
  );
}
