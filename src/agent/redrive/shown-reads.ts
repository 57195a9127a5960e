import type { Json } from "../../model/json.ts";
import { leavesOf } from "../arguments.ts";
import { mentions } from "../effects/given.ts";
import { identifiersAmong } from "../effects/subjects.ts";

interface Asked {
  tool: string;
  arguments: Json;
}

const FREE_TEXT_KEY = /^q$|query|search|text|question|keyword|term|prompt|topic|pattern|input/i;

/**
 * Whether the model, by its own calls, asked for what a recorded read that it was shown is about. If not, what it went
 * on to do rests on data that it would not have had. `hasFollowed`: the record had an answer to one of its calls.
 */
export function wasSought(shown: Asked, own: readonly Asked[], hasFollowed: boolean): boolean {
  const leaves = leavesOf(shown.arguments).filter(({ path }) => !FREE_TEXT_KEY.test(path.at(-1) ?? "query"));
  const asked = own.map((call) => JSON.stringify(call.arguments).toLowerCase()).join("\n");
  const identifiers = identifiersAmong(leaves).map(({ value }) => JSON.stringify(value).replace(/^"|"$/g, ""));
  if (identifiers.length > 0) return identifiers.every((value) => mentions(asked, value.toLowerCase()));

  const alike = own.filter(({ tool }) => tool === shown.tool);
  if (alike.length === 0) return hasFollowed;
  const words = new Map(leaves.map(({ path, value }) => [path.join("/"), wordsOf(value)]));
  return alike.some((call) =>
    leavesOf(call.arguments).every(({ path, value }) => {
      const before = words.get(path.join("/")) ?? [];
      return before.length === 0 || wordsOf(value).some((word) => before.includes(word));
    }),
  );
}

/** A number that is no identifier is usually a limit or a page. A date is one word. */
function wordsOf(value: Json): string[] {
  return typeof value === "string" ? (value.toLowerCase().match(/[\p{L}\p{N}-]+/gu) ?? []) : [];
}
