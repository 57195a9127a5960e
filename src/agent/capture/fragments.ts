import { groupBy } from "../../model/order.ts";
import { stringIn } from "./json-text.ts";

/** Edits the text that `fragments` spell together. Those that the edit does not touch stay as they are. */
export function editedTogether(fragments: readonly string[], edit: (text: string) => string): string[] {
  const whole = fragments.join("");
  let rest = edit(whole);
  if (rest === whole) return [...fragments];
  let [first, last] = [0, fragments.length - 1];
  for (; first < last && rest.startsWith(fragments[first] as string); first++)
    rest = rest.slice((fragments[first] as string).length);
  for (; last > first && rest.endsWith(fragments[last] as string); last--)
    rest = rest.slice(0, rest.length - (fragments[last] as string).length);
  return fragments.map((fragment, index) => (index < first || index > last ? fragment : index === first ? rest : ""));
}

const DELTA =
  /"(content|text|delta|arguments|partial_json|thinking|reasoning|reasoning_content|refusal|transcript|response|token)"\s*:\s*("[^"\\\n]*(?:\\.[^"\\\n]*)*")/g;
/** What tells apart the texts that one stream interleaves: choices, blocks and parallel calls. */
const LANE = /"(?:\w*index|item_id)"\s*:\s*[^,}]*|"type"\s*:\s*"response\.[^"]*"/g;

/** A model streams its words a few letters an event, so no single event holds a whole secret. */
export function withDeltasEdited(stream: string, edit: (text: string) => string): string {
  const lines = stream.split("\n");
  const deltas = lines.flatMap((line, number) => {
    const found = [...line.matchAll(DELTA)];
    const place = found.length > 0 ? line.match(LANE)?.join() : "";
    return found.map(({ 0: field, 1: key, 2: literal = "", index }) => {
      const end = index + field.length;
      return { lane: `${key} ${place}`, number, start: end - literal.length, end, text: stringIn(literal) };
    });
  });
  const changes = [...groupBy(deltas, ({ lane }) => lane).values()].flatMap((lane) => {
    const texts = lane.map(({ text }) => text);
    const edited = editedTogether(texts, edit);
    return lane.flatMap((delta, index) => (edited[index] === delta.text ? [] : { ...delta, text: edited[index] }));
  });
  // From the right, so that the other offsets in a line still hold.
  for (const { number, start, end, text } of changes.sort((a, b) => b.start - a.start)) {
    const line = lines[number] as string;
    lines[number] = line.slice(0, start) + JSON.stringify(text) + line.slice(end);
  }
  return changes.length > 0 ? lines.join("\n") : stream;
}
