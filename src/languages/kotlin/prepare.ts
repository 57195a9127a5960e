import { asPlainName, blank, rewritingCode } from "../shared/code-rewrites.ts";

const joinLines = (text: string): string => text.replaceAll("\n", " ");

/** Valid Kotlin that the grammar refuses or misreads. */
export const prepare = rewritingCode([
  // The keyword moves to the front, so that the whole text stays inside the declaration.
  [/\bfun interface\b/g, (text) => "interface".padEnd(text.length)],
  [/\.\.</g, () => ".. "],
  [/(?<=\w)<[\w*?,. <>]{1,80}>(?=::)/g, blank],
  [/,(?=\s*-?>)/g, blank],
  // With a trailing comma, the arguments in `@A(b)` cannot be read as an annotated expression.
  [/@(?<![\w@]@)[\w.]+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*(?<![,(]\s*)\)\s/g, (text) => `${text.slice(0, -2)},)`],
  [/(?<=\) (?:implies|to|and|or))[ \t]*\n(?=\s*\()/g, blank],
  [/\b(?<!\b[A-Z]\w*\.)[A-Z]\w*(?:\.[A-Z]\w*)+(?=(?:<[^()\n]*>)?\.\()/g, (name) => name.replaceAll(".", "_")],
  [
    /(?<![@\w])(?:annotation|open|data|inner|sealed|operator|final|internal|external|actual|expect|enum|infix|inline|value|override|suspend)(?=[.[]|\?[.:]|!!| *[-+]?=| to | ->)/g,
    asPlainName,
  ],
  // A primary constructor on a line of its own.
  [
    /\bclass \w+(?:<[^(){}\n]*>)?\s+(?:(?:@[\w.]+(?:\([^()]*\))?|private|internal|protected|public|actual)\s+)*constructor\b/g,
    joinLines,
  ],
  // A branch of `when` that starts with `in` or `is` does not continue the line above.
  [/ (?=!?i[ns] [^\n]*(?:->|, *\n))(?<=[^\s{,;]\s*\n\s*)/g, () => ";"],
  [/(?<=\S)\s*\n[ \t]*(?=as\?? )/g, blank],
  // Nor does the declaration below a class that ends in `by delegate`.
  [/\n(?<=\) : [\w.<>]+ by \w+ *\n)(?=\s*[\w@])/g, () => ";"],
  // The last member of a body on one line needs a terminator.
  [
    /\b(?:class|interface|object)\b[^{}\n]*\{(?:[^{}\n]|\{[^{}\n]*\})*(?<![\s;{]) \}/g,
    (text) => `${text.slice(0, -2)};}`,
  ],
  [/;(?=\s*else\b(?!\s*->))/g, blank],
]);
