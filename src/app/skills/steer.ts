import fs from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { errorMessage } from "../../model/errors.ts";
import { isJsonObject, isTextDeeperThan, parsedJson } from "../../model/json.ts";
import { MAX_MB, MAX_SKILL_NESTING } from "../../model/limits.ts";
import { didYouMean, resembled } from "../../model/nearest.ts";
import { decodeText } from "../../model/text.ts";
import { isSequence } from "../../skills/protocol.ts";
import { compact, type RawJson, rawAt } from "../../skills/raw-json.ts";
import type { Response } from "../../skills/responses.ts";
import { JsonSource } from "../../store/json-source.ts";
import { readChosen } from "../../system/bounded-read.ts";
import { ifPresent } from "../../system/files.ts";
import { invalidInput, operation } from "../operation.ts";
import { flag, name } from "../schemas.ts";
import { cancelRun, continueRun, startRun } from "./lifecycle.ts";
import { readManifest } from "./manifest.ts";
import { openSkill } from "./skill-folder.ts";

export const skillFolder = z._default(name, ".");
export const runInSkill = { run: name, skill: skillFolder };
const text = z.optional(z.string());

function requireJson(json: string, what: string): RawJson {
  requireShallow(json, what);
  try {
    JSON.parse(json);
  } catch (error) {
    throw invalidInput(`${what} is not JSON: ${errorMessage(error)}.`, "Correct it and run the command again.");
  }

  return compact(json);
}

function requireShallow(json: string, what: string): void {
  if (isTextDeeperThan(MAX_SKILL_NESTING, json))
    throw invalidInput(`${what} is nested more than ${MAX_SKILL_NESTING} deep.`, "Flatten it.");
}

/** JSON that a person wrote, and the name of its place for messages. */
interface Written {
  name: string;
  text: string;
}

function readJsonFile(cwd: string, file: string): Written {
  const path = resolve(cwd, file);
  const bytes = ifPresent(() => (fs.statSync(path).isDirectory() ? undefined : readChosen(path, MAX_MB.skillJson)));
  if (!bytes) throw invalidInput(`There is no file ${path}.`, "Name a JSON file, or - for standard input.");
  const text = decodeText(bytes)?.text;
  if (text === undefined) throw invalidInput(`${file} is not text.`, "Save it as JSON, in UTF-8.");
  return { name: file, text };
}

/** JSON that is given as a file or as text. */
function writtenIn(cwd: string, what: string, file?: string, text?: string): Written | undefined {
  if (file !== undefined && text !== undefined) throw invalidInput(`The ${what} is given twice.`, "Give it one way.");
  if (file !== undefined) return readJsonFile(cwd, file);
  return text === undefined ? undefined : { name: what, text };
}

function sourceOf({ name, text }: Written): JsonSource {
  return new JsonSource(name, text, { onRepeat: false, code: "invalid-input" });
}

/** Most is strict JSON already, and may be too large for a tree of its lines. */
function jsonOf(written: Written): RawJson {
  requireShallow(written.text, written.name);
  return compact(parsedJson(written.text) === undefined ? sourceOf(written).text : written.text);
}

const STATUSES = ["completed", "failed"];

function readEnvelope(written: Written): Response {
  const json = jsonOf(written);
  const value: unknown = JSON.parse(json);
  const envelope = isJsonObject(value) ? value : {};
  const { run_id, sequence, request_id, status } = envelope;
  const example =
    'It should look like: {"run_id": "run_…", "sequence": 1, "request_id": "…", "status": "completed", "result": …}';
  const lacks = (key: string, detail = "", advice = ""): Error => {
    const slip = key in envelope ? undefined : Object.keys(envelope).find((each) => resembled(each, [key]));
    return slip
      ? sourceOf(written).problem([slip], `\`${slip}\` is not a known key.`, `Did you mean \`${key}\`? ${example}`)
      : sourceOf(written).problem([key], `the response needs a \`${key}\`${detail}.`, `${advice} ${example}`.trim());
  };
  if (typeof run_id !== "string") throw lacks("run_id");
  if (!isSequence(sequence)) throw lacks("sequence", " of 1 or more");
  if (typeof request_id !== "string") throw lacks("request_id");
  if (status !== "completed" && status !== "failed")
    throw lacks("status", " of completed or failed", typeof status === "string" ? didYouMean(status, STATUSES) : "");
  const result = rawAt(json, "result");
  if (result === undefined && status === "completed") throw lacks("result");
  return { runId: run_id, sequence, requestId: request_id, status, result: result ?? "null" };
}

export const runSkill = operation({
  input: z.strictObject({ skill: skillFolder, input: z.optional(name), inputJson: text }),
  readOnly: false,
  async run({ skill, input, inputJson }, { cwd, onStatus }) {
    const folder = openSkill(skill, cwd);
    const written = writtenIn(cwd, "input", input, inputJson);
    for (const warning of readManifest(folder.dir).warnings ?? []) onStatus?.(`warning: ${warning}`);
    return startRun(folder, written && jsonOf(written));
  },
});

export const respondToSkill = operation({
  input: z.strictObject({
    ...runInSkill,
    sequence: z.int().check(z.minimum(1)),
    value: text,
    resultJson: text,
    failed: text,
    acceptNewDigest: flag,
  }),
  readOnly: false,
  async run({ run, skill, sequence, value, resultJson, failed, acceptNewDigest }, { cwd, lockWaitMs }) {
    if ([value, resultJson, failed].filter((answer) => answer !== undefined).length !== 1)
      throw invalidInput(
        "A response needs exactly one answer.",
        "Give --value for a question, --result-json for a task, or --failed with the reason that there is no answer.",
      );
    const result =
      resultJson === undefined ? JSON.stringify(failed ?? { value }) : requireJson(resultJson, "The result");
    const response: Response = { sequence, status: failed === undefined ? "completed" : "failed", result };
    const isPlainValue = value !== undefined;
    return continueRun(openSkill(skill, cwd), run, { response, isPlainValue, acceptNewDigest, lockWaitMs });
  },
});

export const resumeSkill = operation({
  input: z.strictObject({
    ...runInSkill,
    response: z.optional(name),
    responseJson: text,
    retry: flag,
    sequence: z.optional(z.int().check(z.minimum(1))),
    acceptNewDigest: flag,
  }),
  readOnly: false,
  async run({ run, skill, response: file, responseJson, retry, sequence, acceptNewDigest }, { cwd, lockWaitMs }) {
    if (sequence !== undefined && !retry)
      throw invalidInput("--sequence names the step to retry.", "Add --retry, or answer a step with respond.");
    const written = writtenIn(cwd, "response", file, responseJson);
    const response = written && readEnvelope(written);
    return continueRun(openSkill(skill, cwd), run, {
      response,
      retry,
      retrySequence: sequence,
      acceptNewDigest,
      lockWaitMs,
    });
  },
});

export const cancelSkillRun = operation({
  input: z.strictObject({ ...runInSkill, reason: z._default(name, "It was cancelled.") }),
  readOnly: false,
  run: async ({ run, skill, reason }, { cwd, lockWaitMs }) => cancelRun(openSkill(skill, cwd), run, reason, lockWaitMs),
});
