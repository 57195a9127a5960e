import { PatternReader } from "../../model/pattern-reader.ts";

const TAB = " ".repeat(8);
// Each pattern starts with its keyword and looks back, which is far quicker to search for than the start of a line.
const SOFT_KEYWORD_AS_NAME =
  /type(?=[ \t]*[([])(?<=^[ \t]*type)|match(?=\[)(?<=^[ \t]*match)(?=\[[^\n]*\][ \t]*[-+|]?=[^=])/gm;
const MAY_HAVE_BARE_EXCEPTIONS = /except\b(?<=^[ \t]*except)[^\n:(,]*,/m;
const BARE_EXCEPTIONS = /^([ \t]*except\b\*?)([\p{L}\w., \t]+:)/gmu;
const MAY_HAVE_TYPE_PARAMETERS = /(?:def|class|type) +[^\s([]+\[/;
const TYPE_PARAMETERS =
  /^[ \t]*(?:(?:async )?def|class|type) +[\p{L}\w]+\[(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]/gmu;
const TEMPLATE_PREFIX = /t(r?["'])(?<=(?<![\w\\])r?tr?["'])/gi;
const DOUBLE_QUOTED = [
  /"""(?:(?:[^\\]|\\[\s\S])*?"""|(?<unclosed>[\s\S]*))/y,
  /"(?:[^"\\\n]|\\[\s\S])*(?:"|(?<unclosed>))/y,
];
const SINGLE_QUOTED = DOUBLE_QUOTED.map(({ source }) => new RegExp(source.replaceAll('"', "'"), "y"));
const COMMENT = /#.*\n?[ \t]*/y;

/** Hides what the grammar predates or misreads. The tree keeps the original text, so fingerprints lose nothing. */
export function prepare(source: string): string {
  let text = joinDedentedLines(source).replace(SOFT_KEYWORD_AS_NAME, (keyword) => keyword.toUpperCase());
  if (MAY_HAVE_BARE_EXCEPTIONS.test(text))
    text = text.replace(BARE_EXCEPTIONS, (_, keyword: string, names: string) => keyword + names.replaceAll(",", "|"));
  if (MAY_HAVE_TYPE_PARAMETERS.test(text)) text = text.replace(TYPE_PARAMETERS, (list) => list.replaceAll("=", ":"));
  return text.replace(TEMPLATE_PREFIX, "f$1");
}

/** Inside brackets indentation means nothing, but the grammar ends the block at a line that is indented less. */
function joinDedentedLines(source: string): string {
  const reader = new PatternReader(source);
  let depth = 0;
  let indent = 0;
  let joined = "";
  let copied = 0;
  for (let at = 0; at < source.length; ) {
    const start = at++;
    switch (source[start]) {
      case "(":
      case "[":
      case "{":
        depth++;
        break;
      case ")":
      case "]":
      case "}":
        depth--;
        break;
      case '"':
      case "'":
        at = start + (reader.firstAt(start, source[start] === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED)?.length ?? 1);
        break;
      case "\\":
        if (source[at] === "\n") at++;
        break;
      case "#": {
        const comment = reader.at(start, COMMENT) as string;
        at = start + comment.length;
        if (depth === 0) indent = comment.slice(comment.indexOf("\n") + 1).replaceAll("\t", TAB).length;
        break;
      }
      case "\n": {
        let width = 0;
        for (; at < source.length && (source[at] === " " || source[at] === "\t"); at++)
          width += source[at] === " " ? 1 : TAB.length;
        if (depth === 0) indent = width;
        else if (width < indent) {
          joined += `${source.slice(copied, start)} `;
          copied = start + 1;
        }
      }
    }
  }
  return depth === 0 ? joined + source.slice(copied) : source;
}
