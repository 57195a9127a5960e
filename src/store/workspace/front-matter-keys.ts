import { isCollection, isPair, isScalar } from "yaml";
import { misspelt, resembled } from "../../model/nearest.ts";
import { excerpt } from "../../model/wording.ts";
import type { MarkdownDocument } from "./markdown-document.ts";
import type { Fields } from "./yaml-fields.ts";

/** Without one of these, something would go unjudged. */
const GATING = ["links", "to", "uses", "imports", "exposure", "twins"];
/** Files were stored before these keys existed, perhaps with a `refund` of the user's own. */
const LATER_KEYS = ["rebound"];
export const CODE_LOCATOR = /(?<![\w/])(?:sym:[^\s#]+#|file:(?!\/\/))\S/;
/** The key of an item of evidence, or the start of a usual test command. */
const COMMAND =
  /^(?:command$|\.\/\S|(?:npm|npx|pnpm|yarn|bun|deno|node|pytest|python3?|uv|tox|go|cargo|make|mvn|gradle|dotnet|sh|bash)(?: |$))/;
const OWN_KEY = "If it is a key of your own, start its name with `x-`.";

/**
 * Front matter may hold keys of the user's own, so only one that looks like a slip is named. It is refused where every
 * release has refused it, and is otherwise a finding, so that a file which opened once still does.
 */
export function checkKeys(document: MarkdownDocument, fields: Fields, known: readonly string[]): Fields {
  for (const key of fields.keys().filter((each) => !known.includes(each) && !/^(?:x[-_]|\$schema$)/i.test(each))) {
    const texts = fields.items(key).flatMap(textsIn);
    // Such as `link:` to a ticket.
    if (texts.length > 0 && texts.every((text) => /^https?:\/\//.test(text))) continue;
    const unknown = `\`${excerpt(key, 60)}\` is not a known key`;
    const refused = misspelt(key, known);
    if (refused && !LATER_KEYS.includes(refused))
      throw fields.problem(key, `${unknown}.`, `Did you mean \`${refused}\`? ${OWN_KEY}`);
    const meant = resembled(key, known);
    const line = fields.lineOf(key);
    if (meant) {
      const severity = GATING.includes(meant) ? "HIGH" : "LOW";
      document.note("unknown-key", severity, line, `${unknown}.`, `Did you mean \`${meant}\`? ${OWN_KEY}`);
    } else if (texts.some((text) => CODE_LOCATOR.exec(text)?.index === 0)) {
      // Beside real links, a list under another name was set aside on purpose.
      const isLink = key === "to" || /^-\s*to$/.test(key) || (texts.includes("to") && !fields.keys().includes("links"));
      const fix = `Did you mean \`links\`? Each link is an item \`- to: LOCATOR\` below it. ${OWN_KEY}`;
      document.note("unknown-key", isLink ? "HIGH" : "LOW", line, `${unknown}, so the code in it is not linked.`, fix);
    } else if (
      /^(?:evidence|tests?|checks?|commands?|run|verify)$/i.test(key) &&
      texts.some((text) => COMMAND.test(text))
    ) {
      const fix = `As evidence of an intent or a decision, write \`- command: TEXT\` below \`evidence:\`. ${OWN_KEY}`;
      document.note("unknown-key", "LOW", line, `the command in \`${key}\` is never run.`, fix);
    }
  }
  return fields;
}

/** Every key and value below a node. */
function textsIn(node: unknown): string[] {
  if (isPair(node)) return [...textsIn(node.key), ...textsIn(node.value)];
  if (isCollection(node)) return (node.items as unknown[]).flatMap(textsIn);
  return isScalar(node) ? [String(node.value)] : [];
}
