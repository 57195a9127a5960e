import { blank, rewritingCode } from "../shared/code-rewrites.ts";

/** Valid Scala that the grammar refuses or misreads. */
export const prepare = rewritingCode([
  // A line that starts with an infix operator continues the line above.
  [/(?<=\S)[ \t]*\n(?:[ \t]*\n){0,9}[ \t]*(?=(?!=> |<- |= |: |<: |>: |\/[/*]|\?\?\?)[-+*/%&|^<>=!:~]+\s+\S)/g, blank],
  // So does one that starts with `match`, `with` or `extends`, or with a class's or a method's parameters.
  [/(?<=\S)[ \t]*\n(?:[ \t]*\n){0,9}[ \t]*(?=(?:match|with|extends)\b)/g, blank],
  [/\b(?:class|trait) \w+(?:\[.*\])?(?: private)?(?:\(.*\))?[ \t]*\n[ \t]+(?=\()/g, (text) => text.replace("\n", " ")],
  // An operator that ends a line takes its right operand from the next.
  [/(?<= (?:&&|\|\||\+\+|::|[-+]))[ \t]*\n(?:[ \t]*\n){0,9}/g, blank],
  // A trailing comma after an indented block.
  [/,(?=[ \t]*\n\s*\))/g, blank],
  // The keyword moves to the front, so that the whole text stays inside the declaration.
  [/\b(?:private|protected)(?:\[\w+\])? enum\b/g, (text) => "enum".padEnd(text.length)],
]);
