import { CLAIM_KINDS } from "../../src/facts/claims/claim.ts";
import { INTENT_STATUSES, INTENT_TYPES, MEMORY_TYPES } from "../../src/graph/beliefs.ts";
import { FORMAT_VERSION } from "../../src/store/workspace/layout.ts";
import { EVIDENCE_VERSION } from "../../src/store/workspace/stored-evidence.ts";
import { choice, flag, list, published, type Schema, text, version, whole, withOwnKeys } from "./parts.ts";

const CODE = "sym:.+\\.\\w+#.+|file:.+";
const BELIEF = "(?:int|task|plan|mem):.*";
const OUTSIDE = "(?:sym|file):(?:(?:[A-Za-z]:)?[\\\\/]|(?:[^#]*[\\\\/])?\\.\\.[\\\\/])";
const written = (what: string): Schema => text(`${what} trueup writes it.`);

function links(description: string, targets: string[], required: string[]): Schema {
  const to = {
    description: "A locator, such as `sym:src/cart.ts#Cart.add` or `file:config.json`. Then run `trueup confirm`.",
    type: "string",
    pattern: `^(?!${OUTSIDE})(?:${targets.join("|")})$`,
  };
  const link = withOwnKeys({
    task: { ...whole("In a plan, the number of the task that it belongs to.", 0), type: "integer" },
    to,
    code: { ...written("The code's fingerprint."), type: "string", pattern: "^v1 [0-9a-f]{16}(?: [0-9a-f]{16})?$" },
    text: written("The digest of the governing text."),
    exposure: written("Its `export` or `pub`."),
    errors: whole("How many syntax errors its file had. trueup writes it.", 0),
    imports: written("A digest of the outside imports that it uses."),
    rebound: written("A digest of the later statements that replace or alter it, or what it uses."),
    twins: written("The places where identical code already existed."),
    uses: {
      ...written("The fingerprints of the symbols that it uses."),
      type: ["object", "null"],
      propertyNames: { pattern: `^(?!${OUTSIDE})(?:${CODE})$` },
      additionalProperties: { type: "string", pattern: "^[0-9a-f]{16} [0-9a-f]{16}(?: type)?(?: guess)?$" },
    },
    proposed: flag("It is a suggestion, and gates nothing until it is confirmed.", false),
    why: text("The reason given at the last confirmation."),
  });
  return list(description, { anyOf: [{ ...link, required }, ...(required.includes("task") ? [] : [to])] });
}

function item(properties: Record<string, Schema>): Schema {
  return {
    type: "object",
    required: Object.keys(properties).slice(0, 1),
    properties: { ...properties, why: text("For the reader.") },
    additionalProperties: false,
  };
}

const named = (description: string): Schema => ({ description, type: ["string", "number"], minLength: 1 });
const inlineClaim = {
  type: "object",
  required: ["kind", "package"],
  properties: { kind: { description: "As in a file of claims.", enum: CLAIM_KINDS } },
};
const evidence = {
  evidence: list("What is run when its code drifts.", {
    anyOf: [
      item({ claim: { description: "A standing claim's id, or a claim.", anyOf: [named("An id."), inlineClaim] } }),
      item({ claims: named("A file of claims.") }),
      item({ spec: named("A spec's file."), invariant: named("One of its invariants. By default, all.") }),
      item({ command: named("A shell command that must exit 0."), timeout: whole("In seconds.", 1) }),
      item({ scenario: named("A recorded scenario's name.") }),
    ],
  }),
  sufficient: flag("While all the evidence holds, a change to its code does not fail the gate.", false),
};

const source = text("Where it was imported from.");

function frontMatter(what: string, properties: Record<string, Schema>, rest: Schema = {}): Schema {
  const description = `The front matter of ${what}.`;
  return published(`trueup ${what.replace(/^an? /, "")}`, {
    description,
    ...withOwnKeys(properties),
    type: ["object", "null"],
    ...rest,
  });
}

export const intent = frontMatter("an intent", {
  version: version(EVIDENCE_VERSION),
  type: choice("What kind of belief it is.", INTENT_TYPES, "requirement"),
  status: choice("Only an archived intent stops gating.", INTENT_STATUSES, "active"),
  supersedes: list("The intents that this one replaces."),
  source,
  links: links("Code that it governs, and intents that it serves.", [CODE, BELIEF], ["to"]),
  ...evidence,
});

export const memory = frontMatter("a decision", {
  version: version(EVIDENCE_VERSION),
  type: choice("What kind of belief it is.", MEMORY_TYPES, "decision"),
  supersedes: list("The decisions that this one replaces."),
  source,
  links: links("Code that it is about, and intents that it serves.", [CODE, BELIEF], ["to"]),
  ...evidence,
});

const withoutEvidence = {
  not: {
    type: "object",
    required: ["evidence"],
    properties: { evidence: { type: "array", contains: { type: "object" } } },
  },
};

export const plan = frontMatter(
  "a plan",
  {
    version: version(FORMAT_VERSION),
    source,
    links: links("Each task's code, and the intents that it serves.", [CODE, BELIEF], ["task", "to"]),
  },
  withoutEvidence,
);

export const scenario = frontMatter(
  "a scenario's links",
  {
    version: version(FORMAT_VERSION),
    links: links("The prompts and code that the scenario exercises.", [CODE], ["to"]),
  },
  withoutEvidence,
);
