import { isJsonObject, type Json } from "../../model/json.ts";
import { remembered } from "../../model/memo.ts";
import { escapedForRegExp } from "../../model/text.ts";
import type { Step, Trajectory } from "../trajectory.ts";
import type { Transcript } from "./transcript.ts";

/** A shorter id could be an ordinary word. */
const MIN_ID_LENGTH = 6;
/** A much longer one cannot be compiled into a pattern. */
const MAX_PATH_LENGTH = 4096;
const SKILL_RUN = /\brun_\d{9,}_[0-9a-f]{6,}\b/g;
/** How test runners and builds report their time. "Expires in 30s" is not among them. */
const TIMING =
  /(?<=\b(?:in|took) |\b(?:Duration|Time|duration_ms):? {1,8}|\()(?:\d+\.\d+ ?(?:m?s|seconds)|\d+ ?ms)\b|(?<=duration_ms:? )[\d.]+/g;

function withoutFolder(text: string, folder: string): string {
  if (folder.length > MAX_PATH_LENGTH || !text.includes(folder)) return text;
  const path = new RegExp(
    `(?<![\\w./-])${escapedForRegExp(folder)}(?:[\\\\/](?=[^\\s"'\\\\/])|([\\\\/]?)(?![\\w-]|\\.\\w))`,
    "g",
  );
  return text
    .replace(path, (_, end?: string) => (end === undefined ? "" : `.${end}`))
    .replace(/^cd (["']?)\.\1 && /, "");
}

function mapText(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((each) => mapText(each, change));
  return isJsonObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mapText(each, change)]))
    : value;
}

/**
 * The transcript without what any second session would change: ids, the working folder, timings. One that does not
 * state its folder is also tried with those of the `others` that it is compared with.
 */
export function comparable(transcript: Transcript, others: readonly Transcript[]): Trajectory {
  const folders = (transcript.isFolderGuessed ? [transcript, ...others] : [transcript])
    .map(({ folder = "" }) => folder.replace(/[\\/]+$/, ""))
    .filter((folder) => /[\\/]./.test(folder))
    .sort((a, b) => a.length - b.length);
  const ids = [...transcript.particulars].filter(([id]) => id.length >= MIN_ID_LENGTH);
  const runs = new Map<string, string>();
  const plain = (text: string): string =>
    ids
      .reduce((rest, [id, mark]) => rest.replaceAll(id, mark), folders.reduce(withoutFolder, text))
      .replace(SKILL_RUN, (id) => remembered(runs, id, () => `[run ${runs.size + 1}]`));
  // What a call writes is left as it is, even where it looks like a timing.
  const cleaned = (step: Step): Step =>
    step.kind === "call"
      ? { ...step, arguments: mapText(step.arguments, plain) }
      : { ...step, text: plain(step.text).replace(TIMING, "[time]") };
  const { conversations, ...rest } = transcript.trajectory;
  return { ...rest, conversations: conversations.map((each) => ({ ...each, steps: each.steps.map(cleaned) })) };
}
