import type { IndirectPolicy } from "../../graph/drift/anchor.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import { TrueupError } from "../../model/errors.ts";
import { refuseConflictMarkers } from "../../model/invalid-file.ts";
import { nearest } from "../../model/nearest.ts";
import type { IndexSettings } from "../index/sources.ts";
import { type AgentConfig, agentConfigIn } from "./agent-config.ts";
import { configSection } from "./config-keys.ts";
import { type FactsConfig, factsConfigIn } from "./facts-config.ts";
import { CONFIG_FILE, FORMAT_VERSION } from "./layout.ts";
import { firstDocument } from "./yaml-documents.ts";
import { type Fields, YamlSource } from "./yaml-fields.ts";

export interface Config extends IndexSettings {
  /** Where the file goes on with documents that cannot be joined to its first. This is no setting. */
  unread?: { line: number; cause: string };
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
  try {
    return settingsIn(text);
  } catch (error) {
    // The first release skipped all but the first document, so people may keep notes or old settings there.
    const first = firstDocument(text);
    if (!first || !(error instanceof TrueupError) || error.code === "newer-format") throw error;
    return { ...settingsIn(first.text), unread: { line: first.line, cause: error.message } };
  }
}

function settingsIn(text: string): Config {
  const fields = configSection(new YamlSource(CONFIG_FILE, text, 1).fields().expectVersion(), "");
  const check = configSection(fields, "check");
  const memory = configSection(fields, "memory");
  const context = configSection(fields, "context");
  return {
    languages: languagesIn(fields),
    ignore: fields.texts("ignore").map(asIgnorePattern),
    maxFileKB: fields.number("maxFileKB") ?? 2048,
    check: {
      indirect: check.choice("indirect", ["warn", "fail", "ignore"]) ?? "warn",
      factDiff: check.flag("factDiff") ?? true,
      requireReason: check.flag("requireReason") ?? false,
    },
    memory: { settleAfter: memory.number("settleAfter") ?? 3, model: memory.text("model") },
    context: { budget: context.number("budget") ?? 700 },
    facts: factsConfigIn(configSection(fields, "facts")),
    agent: agentConfigIn(configSection(fields, "agent")),
  };
}

/** To git, `./dist` and `src\gen` match nothing that was meant. A backslash stays before what only it can make literal. */
function asIgnorePattern(typed: string): string {
  return typed.replace(/(?<=[^!])\\(?![ #![\]?\\])(?<!\\\\)/g, "/").replace(/^(!?)\.\//, "$1/");
}

function languagesIn(fields: Fields): string[] {
  const languages = fields.texts("languages").map((language) => language.toLowerCase());
  const unknown = languages.find((language) => !LANGUAGE_IDS.includes(language));
  if (unknown === undefined) return languages.length > 0 ? languages : LANGUAGE_IDS;
  const hint = `Did you mean ${nearest(unknown, LANGUAGE_IDS, 1)}? The languages are: ${LANGUAGE_IDS.join(", ")}.`;
  throw fields.problem("languages", `${unknown} is not a language.`, hint);
}
