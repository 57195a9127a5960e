import { checkDepth, type Draft, draftOf } from "../shared/drafts.ts";
import type { Span } from "../syntax.ts";
import { spelling } from "./tokenizer.ts";

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
]);

/** Nests what is between brackets into `group` nodes, and reports each bracket that has no partner. */
export function nestBrackets(tokens: readonly Draft[], errors: Span[]): Draft[] {
  const top: Draft[] = [];
  const open: Draft[][] = [];
  const close = (): void => {
    const group = draftOf("group", open.pop() ?? []);
    (open.at(-1) ?? top).push(group);
  };
  const abandon = (): void => {
    while (open.length > 0) {
      errors.push(open.at(-1)?.[0] as Draft);
      close();
    }
  };
  tokens.forEach((token, index) => {
    const text = spelling(token);
    // A rule's actions have `;` inside brackets. Before a CREATE it shows that a bracket was left open.
    const endsStatement = token.type === "terminator" && /^(create|alter)$/.test(spelling(tokens[index + 1]));
    if (token.type === "batch_end" || endsStatement) abandon();
    if (CLOSERS.has(text)) open.push([]);
    checkDepth(open.length);
    (open.at(-1) ?? top).push(token);
    if (text !== ")" && text !== "]") return;
    if (CLOSERS.get(spelling(open.at(-1)?.[0])) === text) close();
    else errors.push(token);
  });
  abandon();
  return top;
}
