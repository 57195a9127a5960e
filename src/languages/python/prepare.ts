const TAB = " ".repeat(8);
const SOFT_KEYWORD_AS_NAME = /^([ \t]*)(type(?=[ \t]*[([])|match(?=\[[^\n]*\][ \t]*[-+|]?=[^=]))/gm;
const BARE_EXCEPTIONS = /^([ \t]*except\b\*?)([\p{L}\w., \t]+:)/gmu;
const TYPE_PARAMETERS =
  /^[ \t]*(?:(?:async )?def|class|type) +[\p{L}\w]+\[(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]/gmu;
const TEMPLATE_PREFIX = /(?<![\w\\])(r?)t(?=r?["'])/gi;
const STRING_COMMENT_OR_LAYOUT =
  /("""|''')(?:[^\\]|\\[\s\S])*?\1|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|#.*\n?[ \t]*|\\\n|\n[ \t]*|[()[\]{}]/g;

/** Hides what the grammar predates or misreads. The tree keeps the original text, so fingerprints lose nothing. */
export function prepare(source: string): string {
  return joinDedentedLines(source)
    .replace(SOFT_KEYWORD_AS_NAME, (text) => text.toUpperCase())
    .replace(BARE_EXCEPTIONS, (_, keyword: string, names: string) => keyword + names.replaceAll(",", "|"))
    .replace(TYPE_PARAMETERS, (text) => text.replaceAll("=", ":"))
    .replace(TEMPLATE_PREFIX, "$1f");
}

/** Inside brackets indentation means nothing, but the grammar ends the block at a line that is indented less. */
function joinDedentedLines(source: string): string {
  let depth = 0;
  let indent = 0;
  const joined = source.replace(STRING_COMMENT_OR_LAYOUT, (text) => {
    if ("([{".includes(text)) depth++;
    else if (")]}".includes(text)) depth--;
    else if (text[0] === "\n" || text[0] === "#") {
      const width = text.slice(text.indexOf("\n") + 1).replaceAll("\t", TAB).length;
      if (depth === 0) indent = width;
      else if (text[0] === "\n" && width < indent) return ` ${text.slice(1)}`;
    }
    return text;
  });
  return depth === 0 ? joined : source;
}
