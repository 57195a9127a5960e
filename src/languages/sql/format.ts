import { dropped, forTypes } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";

/** Commas all count, and a name is written the same way whether or not it was taken for a reference. */
const inline: FormatRule = (node, out) => out.all(node.children);

export const format: Record<string, FormatRule> = {
  ...forTypes(["group", "reference", "call", "common_table"], inline),
  tag: dropped,
  symbol: (node, out) => out.token(node.text === "!=" ? "<>" : node.text),
  string: (node, out) => out.string(node.text.replace(/^[^']+/, (prefix) => prefix.toLowerCase())),
  dollar_string: (node, out) => {
    const tagLength = node.text.indexOf("$", 1) + 1;
    out.string(`$${node.text.slice(tagLength, -tagLength)}`);
  },
  quoted: (node, out) => {
    for (const part of [node.text.slice(0, 1), node.text.slice(1, -1), node.text.slice(-1)]) out.token(part);
  },
};
