import type { FormatRule } from "../language.ts";
import { HIDDEN_TEXT, type SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const TEXT = new Set(["jsx_text", "html_character_reference", HIDDEN_TEXT]);

/** JSX drops white space that holds a line break, except between words. */
function renderedText(text: string): string {
  return text.replace(/[ \t\n]+/g, (space, offset: number) =>
    space.includes("\n") && (offset === 0 || offset + space.length === text.length) ? "" : " ",
  );
}

/** The text that `{" "}` and `{/* a comment *\/}` stand for. */
function spacerText(node: SyntaxNode): string | undefined {
  if (node.type !== "jsx_expression") return undefined;
  if (node.children.length === 2) return "";
  return node.children.length === 3 && /^(["']) \1$/.test(node.children[1]?.text ?? "") ? " " : undefined;
}

function writeTag(tag: SyntaxNode, out: TokenWriter): void {
  out.group(
    "tag",
    tag.children.filter((child) => child.type !== "<" && child.type !== ">" && child.type !== "/>"),
  );
}

const element: FormatRule = (node, out) => {
  const [opening, ...rest] = node.children.filter((child) => !TEXT.has(child.type));
  if (!opening) return;
  out.open("element");
  writeTag(opening, out);
  let from = opening.end;
  let text = "";
  for (const child of rest) {
    const spacer = spacerText(child);
    text += renderedText(node.source.slice(from, child.start)) + (spacer ?? "");
    from = child.end;
    if (spacer !== undefined) continue;
    // Formatters fill text like a paragraph, which turns several spaces into one.
    if (text !== "") out.string(text.replace(/ +/g, " "));
    text = "";
    const closes = child.field === "close_tag" && child.child("name")?.text === opening.child("name")?.text;
    if (!closes) out.write(child);
  }
  out.close();
};

export const jsxRules: Record<string, FormatRule> = {
  jsx_element: element,
  jsx_self_closing_element: (node, out) => {
    out.open("element");
    writeTag(node, out);
    out.close();
  },
};
