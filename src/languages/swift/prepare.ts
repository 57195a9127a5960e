import { blank, rewritingCode } from "../shared/code-rewrites.ts";

/** The grammar allows these in only some of the places where Swift does, so it is shown them as comments. */
export const DIRECTIVE = /^#(?:if|elseif|else|endif)\b/;

/** Valid Swift that the grammar refuses or misreads. */
export const prepare = rewritingCode([
  [/#(?:if|elseif|else|endif)\b(?<=^[ \t]*#\w+)/gm, (text) => `//${text.slice(2)}`],
  [/\?\?(?<=\bas[?!]?\s+[\w.<>[\]:, ?]{1,100}\s+\?\?)/g, () => "||"],
  [/~(?=[A-Z])/g, () => "-"],
  // The empty tuple as a value.
  [/\(\)(?<=(?:\breturn |\bin |[=,:{] |[\w>]\()\(\))(?!\s*(?:->|throws|async|in\b))/g, () => "zz"],
  // A result builder or a wrapper before a parameter's name.
  [/@(?<=[(,]\s*@)\w+(?:<[\w, ]+>)?(?:\s+@\w+)*(?=\s+(?:\w+ )?\w+:)/g, blank],
  [/(?<=\bnonisolated)\(unsafe\)|(?<=\bthrows)\([\w. ]+\)/g, blank],
]);
