import { number } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { curlyFormat } from "../shared/curly/format.ts";
import { words } from "../shared/curly/pieces.ts";
import { sortedRuns } from "../shared/unordered.ts";
import { writeString } from "./strings.ts";

const MODIFIERS = words(`public private protected internal file static extern new virtual abstract sealed override
  readonly unsafe required volatile async`);

export const format: Record<string, FormatRule> = {
  ...curlyFormat({
    arrange: (nodes) =>
      nodes[0]?.parent?.type.endsWith("declaration") ? sortedRuns(nodes, (node) => MODIFIERS.has(node.text)) : nodes,
    writeString,
    lists: words("block brackets"),
  }),
  number,
};
