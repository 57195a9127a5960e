import fs from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod/mini";
import { TrueupError } from "../../../model/errors.ts";
import { invalidFile } from "../../../model/invalid-file.ts";
import { MB } from "../../../model/limits.ts";
import { sorted } from "../../../model/order.ts";
import {
  answersSchema,
  type Hooks,
  hooksSchema,
  type Scenario,
  scenarioSchema,
  yieldScenario,
} from "../../../skills/authoring/scenario.ts";
import { StepIds } from "../../../skills/authoring/step-ids.ts";
import { type JsonPath, JsonSource } from "../../../store/json-source.ts";
import { confinedEntry, isLink } from "../../../system/confinement.ts";
import { ifPossible, ifPresent, readText } from "../../../system/files.ts";
import { WITH_ADVICE } from "../../input-issues.ts";
import { readManifest } from "../manifest.ts";
import { programTexts } from "../source-digest.ts";
import { type Slips, slipsIn } from "./fixture-slips.ts";

const SCENARIOS = "fixtures/scenarios";
const RESPONSES = "fixtures/responses.json";
const HOOKS = "fixtures/test.json";
const FORMAT_HINT = "The format is in docs/skill-authoring.md, in the trueup package.";

export interface Fixtures extends Slips {
  hooks: Hooks;
  /** Never empty. */
  scenarios: Scenario[];
  /** Files that were meant as scenarios, and are not named as one. */
  unplayed: string[];
}

/** Reads every fixture before any is played. `typed` is the folder as the user named it, for messages. */
export function readFixtures(skill: string, typed: string): Fixtures {
  for (const folder of [dirname(SCENARIOS), SCENARIOS]) confinedEntry(join(skill, folder));
  const has = (file: string): boolean => ifPresent(() => fs.lstatSync(join(skill, file))) !== undefined;
  const sources = new Map<string, JsonSource>();
  const read = <Schema extends z.ZodMiniType>(file: string, schema: Schema): z.output<Schema> => {
    const text = readText(join(skill, file));
    const shown = join(typed, file);
    if (text === undefined) throw invalidFile(shown, 1, "this cannot be read as text.", "Save it as JSON, in UTF-8.");
    const source = new JsonSource(shown, text, { onRepeat: "Keep one. The second use of an id is ID@2." });
    sources.set(file, source);
    return parseFixture(source, schema);
  };

  const entries = sorted(ifPresent(() => fs.readdirSync(join(skill, SCENARIOS))) ?? []);
  const stray = entries.find((entry) => /^[^.].*\.(?:ya?ml|toml|json[l5])$/i.test(entry));
  if (stray !== undefined)
    throw invalidFile(
      join(typed, SCENARIOS, stray),
      1,
      "this would never be played.",
      "Write it as NAME.json, or move it.",
    );
  const scenarios: Scenario[] = entries
    .filter((entry) => /^[^.].*\.jsonc?$/i.test(entry))
    .map((entry) => {
      const file = `${SCENARIOS}/${entry}`;
      return { ...read(file, scenarioSchema), name: entry.replace(/\.\w+$/, ""), file };
    });
  if (has(RESPONSES)) scenarios.unshift(yieldScenario(RESPONSES, read(RESPONSES, answersSchema)));
  if (scenarios.length === 0)
    throw new TrueupError({
      code: "no-scenarios",
      message: `${typed} has no scenario, so nothing was tested.`,
      hint: `Write ${join(typed, SCENARIOS, "NAME.json")}, such as: {"answers": {}, "commands": {}, "expect": {"status": "completed"}}`,
    });
  const hooks = has(HOOKS) ? read(HOOKS, hooksSchema) : hooksSchema.parse({});
  const unplayed = entries
    .filter((entry) => /^[^.].*\.json\.txt$/i.test(entry))
    .map((entry) => `${SCENARIOS}/${entry}`);
  const ids = (): StepIds => new StepIds(programTexts(skill, readManifest(skill)), scenarios);
  const { slips, warnings } = slipsIn({ ...hooks, file: HOOKS }, scenarios, sources, ids);
  const misplaced = misplacedIn(skill, entries).map(
    (file) => `${join(typed, file)} looks like a scenario, and is not played. Move it to ${join(typed, SCENARIOS)}.`,
  );
  return { hooks, scenarios, unplayed, slips, warnings: [...warnings, ...misplaced] };
}

/** Scenarios one folder too high or too deep. They only get a warning, as that is also how people set one aside. */
function misplacedIn(skill: string, entries: readonly string[]): string[] {
  return [dirname(SCENARIOS), ...entries.map((entry) => `${SCENARIOS}/${entry}`)]
    .filter((folder) => !isLink(join(skill, folder)))
    .flatMap((folder) =>
      sorted(ifPresent(() => fs.readdirSync(join(skill, folder))) ?? []).map((name) => `${folder}/${name}`),
    )
    .filter((file) => /\/[^./][^/]*\.jsonc?$/i.test(file) && ![RESPONSES, HOOKS].includes(file))
    .filter((file) => {
      const stats = fs.lstatSync(join(skill, file));
      const text = stats.isFile() && stats.size < MB ? ifPossible(() => readText(join(skill, file))) : undefined;
      return /"expect"\s*:\s*\{/.test(text ?? "");
    });
}

function parseFixture<Schema extends z.ZodMiniType>(source: JsonSource, schema: Schema): z.output<Schema> {
  const parsed = schema.safeParse(source.value, WITH_ADVICE);
  if (parsed.success) return parsed.data;
  const { path, cause, advice } = explain(likeliest(parsed.error.issues) as Issue);
  const name = path.length > 0 ? `\`${path.join(".")}\`` : "the file";
  if (!source.has(path)) throw source.problem(path, `${name} is missing.`, FORMAT_HINT);
  throw source.problem(path, `${name} ${cause} ${advice.replaceAll("`", "")}`.trim(), FORMAT_HINT);
}

/** A misspelt key also makes the right one look absent. */
function likeliest(issues: readonly Issue[]): Issue | undefined {
  return issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
}

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  record: "an object",
  object: "an object",
  array: "an array",
  int: "a whole number",
};

function explain(issue: Issue, above: JsonPath = []): { path: JsonPath; cause: string; advice: string } {
  const path = [...above, ...(issue.path as JsonPath)];
  const advice = issue.message;
  switch (issue.code) {
    case "unrecognized_keys":
      return { path: [...path, issue.keys[0] ?? ""], cause: "is not a known key.", advice };
    case "invalid_union": {
      const inner = likeliest(
        issue.errors[0]?.filter((each) => each.path.length > 0 || each.code === "unrecognized_keys") ?? [],
      );
      if (inner) return explain(inner, path);
      const example = path[0] === "reports" ? '{"ok": true}' : '{"exit_code": 0}';
      return {
        path,
        cause: path[0] === "expect" ? "must be a list of ids." : `must be a stub, such as ${example}, or "run".`,
        advice,
      };
    }
    case "invalid_value":
      return { path, cause: `must be one of: ${issue.values.join(", ")}.`, advice };
    case "invalid_type":
      return { path, cause: `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}.`, advice };
    default:
      return { path, cause: issue.code === "too_small" ? "must not be empty." : "is not valid.", advice };
  }
}
