import type { FormatRule } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";

/** Stands for a `${…}` while the text around it is normalised. A template that holds one itself is left as it is. */
const HOLE = "\uffff";
const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const CSS_OPAQUE = new RegExp(String.raw`(${QUOTED}|url\([^"')]*\)|\\.|/\*[^]*?\*/|//.*\n)`);
const GRAPHQL_TOKEN = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|#.*|[\w.+\uffff-]+|[^\s,]/g;
const HTML_TAG = /(<\/?[a-zA-Z\uffff](?:"[^"]*"|'[^']*'|[^<>"'])*>)/;
const HTML_BLOCK =
  /^<\/?(?:address|article|aside|blockquote|body|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure|footer|form|h[1-6]|head|header|hr|html|legend|li|link|main|meta|nav|ol|optgroup|option|p|section|style|summary|table|tbody|td|tfoot|th|thead|title|tr|ul)[\s/>]/;

function doubleQuoted(text: string): string {
  return /^'[^"]*'$/.test(text) ? `"${text.slice(1, -1)}"` : text;
}

function normalCss(text: string): string {
  const opaque: string[] = [];
  const code = text.split(CSS_OPAQUE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("/*") && !part.includes(HOLE)) return "";
    opaque.push(doubleQuoted(part));
    return '""';
  });
  const rules = code
    .join("")
    .replace(/[ \t\n]+/g, " ")
    .replace(/ ?([{};,>~!/]) ?/g, "$1")
    .replace(/([:(]) | (\))/g, "$1$2")
    .replace(/^ | $/g, "")
    .replace(/;+(?=\}|$)/g, "")
    // Only in values, since a selector's `#Fab` and `.5` are names.
    .replace(/:[^{};]*(?=[;}]|$)/g, (value) =>
      value
        .replace(/#[\da-f]{3,8}\b/gi, (colour) => colour.toLowerCase())
        .replace(/(?<![\w.\uffff])\d*\.\d+/g, (number) => String(Number(number))),
    );
  return [rules, ...opaque].join("\n");
}

function normalGraphql(text: string): string {
  return (text.match(GRAPHQL_TOKEN) ?? [])
    .filter((token) => !token.startsWith("#") || token.includes(HOLE))
    .join(" ")
    .replaceAll("... ", "...");
}

/** White space counts where a browser shows it: once, and not beside a block's tag. */
function normalHtml(text: string): string {
  if (/<(?:pre|textarea|script)\b|white-space/i.test(text)) return text;
  const parts = text.split(HTML_TAG);
  const isEdge = (index: number): boolean => HTML_BLOCK.test(parts[index] ?? "<p>");
  return parts
    .map((part, index) => {
      if (index % 2 === 1) return (part.match(/"[^"]*"|'[^']*'|[=>]|[^\s"'=>]+/g) ?? []).map(normalAttribute).join(" ");
      if (parts[index - 1]?.startsWith("<style")) return normalCss(part);
      const collapsed = part.replace(/[ \t\n]+/g, " ");
      const started = isEdge(index - 1) ? collapsed.replace(/^ /, "") : collapsed;
      return isEdge(index + 1) ? started.replace(/ $/, "") : started;
    })
    .join("");
}

function normalAttribute(token: string): string {
  const quoted = doubleQuoted(token);
  return quoted === `"${HOLE}"` ? HOLE : quoted;
}

/** Formatters lay out the templates that have these tags as code of another language. */
const EMBEDDED: [tag: RegExp, normalise: (text: string) => string][] = [
  [/^(?:css|css\.(?:global|resolve)|keyframes|createGlobalStyle)$|^styled[.(]/, normalCss],
  [/^(?:gql|graphql)$/, normalGraphql],
  [/^html$/, normalHtml],
  [
    /^[fx]?(?:describe|it|test)(?:\.only|\.skip)?\.each$/,
    (table) =>
      table
        .replace(/[ \t]+/g, " ")
        .replace(/ ?([|\n]) ?/g, "$1")
        .trim(),
  ],
];

function normaliserOf({ field, parent }: SyntaxNode): ((text: string) => string) | undefined {
  const tag = field === "arguments" ? parent?.child("function")?.text.replace(/\s/g, "") : undefined;
  return tag === undefined ? undefined : EMBEDDED.find(([pattern]) => pattern.test(tag))?.[1];
}

/** The raw text, which a tag can read, and then the substitutions. */
export const template: FormatRule = (node, out) => {
  const substitutions = node.allOfType("template_substitution", "template_type");
  const starts = [node.start + 1, ...substitutions.map((substitution) => substitution.end)];
  const texts = starts.map((start, index) => node.source.slice(start, substitutions[index]?.start ?? node.end - 1));
  const normalise = texts.some((text) => text.includes(HOLE)) ? undefined : normaliserOf(node);
  out.open("template");
  for (const text of normalise ? [normalise(texts.join(HOLE))] : texts) out.string(text);
  out.all(substitutions);
  out.close();
};
