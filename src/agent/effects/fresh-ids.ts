import { isJsonObject, type Json } from "../../model/json.ts";
import { leavesOf } from "../arguments.ts";
import { parseJson } from "../providers/values.ts";
import type { Step } from "../trajectory.ts";
import { type Call, Conduct } from "./conduct.ts";
import { ID_KEY } from "./given.ts";
import { paired } from "./pairing.ts";

const TOKEN = /[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+)*/gu;
const WHOLE_TOKEN = new RegExp(`^(?=.*\\d)${TOKEN.source}$`, "u");
/** A shorter number in a text is more likely a count than an id. */
const MIN_LENGTH_IN_TEXT = 3;

/**
 * A write that creates something gets a new id for it in each run. Returns the candidate with the baseline's ids in
 * place of its own, so that using or quoting the new id is no change.
 */
export function withBaselineIds(baseline: Conduct, candidate: Conduct): Conduct {
  const names = new Map<string, string>();
  for (const [a, b] of paired(baseline.effects, candidate.effects, [({ key }) => key, ({ tool }) => tool]).pairs) {
    // Until an id has been found to differ, other arguments mean that something else was created.
    if (a.result?.text === b.result?.text || (a.key !== b.key && names.size === 0)) continue;
    const ours = idsIn(b);
    for (const [place, theirs] of ours.size > 0 ? idsIn(a) : []) {
      const own = ours.get(place);
      if (own !== undefined && own !== theirs && isCreated(own, b, candidate) && isCreated(theirs, a, baseline))
        names.set(own, theirs);
    }
  }
  if (names.size === 0) return candidate;
  // In the candidate, one of the baseline's ids names something else.
  for (const theirs of [...names.values()]) if (!names.has(theirs)) names.set(theirs, `${theirs}-of-another-run`);
  const conversations = candidate.run.conversations.map((conversation) => ({
    ...conversation,
    steps: conversation.steps.map((step) => renamedStep(step, names)),
  }));
  return new Conduct({ ...candidate.run, conversations }, candidate.reading);
}

function isCreated(id: string, { result }: Call, { given }: Conduct): boolean {
  return WHOLE_TOKEN.test(id) && (id.length < MIN_LENGTH_IN_TEXT || given.firstMention(id)?.at === result?.at);
}

/** What may be ids in a result, by their place in it. */
function idsIn({ result }: Call): Map<string, string> {
  if (!result) return new Map();
  const parsed = parseJson(result.text);
  const found: [string, string][] =
    typeof parsed === "object"
      ? leavesOf(parsed).flatMap(({ path, value }) =>
          ID_KEY.test(path.at(-1) ?? "") ? [[path.join("/"), String(value)]] : [],
        )
      : [...result.text.matchAll(TOKEN)].flatMap(({ 0: word, index }, place) =>
          /^\p{L}/u.test(word) || result.text[index - 1] === "#" ? [[String(place), word]] : [],
        );
  return new Map(found);
}

function renamedStep(step: Step, names: Map<string, string>): Step {
  const inText = (text: string): string =>
    text.replace(TOKEN, (word, index: number) =>
      word.length < MIN_LENGTH_IN_TEXT || /\p{Sc}/u.test(text[index - 1] ?? "") ? word : (names.get(word) ?? word),
    );
  const inJson = (value: Json, key: string): Json => {
    if (Array.isArray(value)) return value.map((item) => inJson(item, key));
    if (isJsonObject(value))
      return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, inJson(item, inner)]));
    const name = ID_KEY.test(key) ? names.get(String(value)) : undefined;
    if (typeof value === "string") return name ?? inText(value);
    return name === undefined ? value : /^\d+$/.test(name) ? Number(name) : name;
  };
  if (step.kind === "call") return { ...step, arguments: inJson(step.arguments, "") };
  return { ...step, text: inText(step.text) };
}
