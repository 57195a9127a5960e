import type { IndirectPolicy } from "../../graph/drift/anchor.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import { nearest } from "../../model/nearest.ts";
import type { IndexSettings } from "../index/refresh.ts";
import { type AgentConfig, agentConfigIn } from "./agent-config.ts";
import { type FactsConfig, factsConfigIn } from "./facts-config.ts";
import { CONFIG_FILE, FORMAT_VERSION } from "./layout.ts";
import { type Fields, refuseConflictMarkers, YamlSource } from "./yaml-fields.ts";

export interface Config extends IndexSettings {
  /** With `requireReason`, whatever turns the gate green without a fix must say why. */
  check: { indirect: IndirectPolicy; requireReason: boolean; factDiff: boolean };
  /** `model` turns on recall by meaning: a known model's name, or a folder that holds one. */
  memory: { settleAfter: number; model?: string };
  /** The default budget, in tokens. */
  context: { budget: number };
  facts: FactsConfig;
  agent: AgentConfig;
}

const LANGUAGE_IDS = [...new Set(LANGUAGES.map((language) => language.id))];

export const INITIAL_CONFIG = `version: ${FORMAT_VERSION}

# Paths to leave out besides those in .gitignore, in the same syntax.
ignore: []

# Every language is indexed unless some are listed.
# languages: [typescript, python]

check:
  # When a function or constant that linked code uses has changed: warn, fail or ignore.
  indirect: warn
`;

export function parseConfig(text: string): Config {
  refuseConflictMarkers(CONFIG_FILE, text);
  const fields = new YamlSource(CONFIG_FILE, text, 1).fields().expectVersion();
  fields.expectKeys(
    ["version", "languages", "ignore", "maxFileKB", "check", "memory", "context", "facts", "agent"],
    "refused",
  );
  const check = fields.section("check").expectKeys(["indirect", "factDiff", "requireReason"], "refused");
  const memory = fields.section("memory").expectKeys(["settleAfter", "model"], "refused");
  const context = fields.section("context").expectKeys(["budget"], "refused");
  return {
    languages: languagesIn(fields),
    ignore: fields.texts("ignore"),
    maxFileKB: fields.number("maxFileKB") ?? 2048,
    check: {
      indirect: check.choice("indirect", ["warn", "fail", "ignore"]) ?? "warn",
      factDiff: check.flag("factDiff") ?? true,
      requireReason: check.flag("requireReason") ?? false,
    },
    memory: { settleAfter: memory.number("settleAfter") ?? 3, model: memory.text("model") },
    context: { budget: context.number("budget") ?? 700 },
    facts: factsConfigIn(fields.section("facts")),
    agent: agentConfigIn(fields.section("agent")),
  };
}

function languagesIn(fields: Fields): string[] {
  const languages = fields.texts("languages").map((language) => language.toLowerCase());
  const unknown = languages.find((language) => !LANGUAGE_IDS.includes(language));
  if (unknown === undefined) return languages.length > 0 ? languages : LANGUAGE_IDS;
  const hint = `Did you mean ${nearest(unknown, LANGUAGE_IDS, 1)}? The languages are: ${LANGUAGE_IDS.join(", ")}.`;
  throw fields.problem("languages", `${unknown} is not a language.`, hint);
}
