import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { GENERATED_SCHEMAS } from "../../scripts/schemas/index.ts";
import { settingsFor } from "../../src/app/agent/judge-settings.ts";
import { openProject } from "../../src/app/agent/project.ts";
import { listSchemas } from "../../src/app/file-schemas.ts";
import { readFixtures } from "../../src/app/skills/authoring/fixtures.ts";
import { MANIFEST_KEYS, readManifest } from "../../src/app/skills/manifest.ts";
import { claimsIn } from "../../src/store/facts/claim-files.ts";
import { BASELINE_KEYS, readBaseline } from "../../src/store/gate/baseline-file.ts";
import { FRONT_MATTER_KEYS, parseBeliefFile } from "../../src/store/workspace/belief-files.ts";
import { parseConfig } from "../../src/store/workspace/config.ts";
import { CONFIG_KEYS } from "../../src/store/workspace/config-keys.ts";
import { parseFlowFile } from "../../src/store/workspace/flow-file.ts";
import { EVIDENCE_KEYS } from "../../src/store/workspace/stored-evidence.ts";
import { LINK_KEYS } from "../../src/store/workspace/stored-links.ts";
import { PROJECT, type Repo } from "../support/repo.ts";
import { PROGRAM, pretty, workspaceWith } from "./support.ts";

const pathOf = (name: string) => join(PROJECT, "schemas", `${name}.schema.json`);
const schemaOf = (name: string) => JSON.parse(fs.readFileSync(pathOf(name), "utf8"));
const ajv = new Ajv2020({ strict: false, validateFormats: false });

function misfits(name: string, value: unknown): string {
  if (!ajv.getSchema(name)) ajv.addSchema(GENERATED_SCHEMAS[name] ?? schemaOf(name), name);
  return ajv.validate(name, value) ? "" : ajv.errorsText();
}

test.each(Object.entries(GENERATED_SCHEMAS))("schemas/%s is up to date", async (name, schema) => {
  await expect(pretty(schema)).toMatchFileSnapshot(pathOf(name));
});

test("`trueup schema` lists every schema, and prints one", async () => {
  const repo = workspaceWith({});
  const { schemas } = await listSchemas.run({}, repo);
  expect(schemas.map(({ name }) => `${name}.schema.json`).sort()).toEqual(
    fs.readdirSync(join(PROJECT, "schemas")).sort(),
  );
  expect(JSON.parse(repo.run(["schema", "tools"]).stdout)).toEqual(schemaOf("tools"));
  expect(repo.json("schema", "confgi")).toMatchObject({
    status: 2,
    error: { hint: expect.stringContaining("`config`") },
  });
});

test("every schema, and every key that is more than a constant, has a description", () => {
  const lacking: string[] = [];
  for (const file of fs.readdirSync(join(PROJECT, "schemas"))) {
    const schema = JSON.parse(fs.readFileSync(join(PROJECT, "schemas", file), "utf8"), (key, value) => {
      if (key === "not")
        for (const inner of Object.keys(value.properties ?? {}))
          lacking.splice(lacking.lastIndexOf(`${file} ${inner}`), 1);
      if (key === "properties")
        for (const [name, inner] of Object.entries<object>(value))
          if (!("description" in inner || "const" in inner)) lacking.push(`${file} ${name}`);
      return value;
    });
    if (!schema.description) lacking.push(file);
  }
  expect(lacking).toEqual([]);
});

test("the schemas have the keys that the readers know", () => {
  const keysOf = (schema) => Object.keys(schema.properties).sort();
  for (const [path, keys] of Object.entries(CONFIG_KEYS)) {
    const section = path
      .split(".")
      .reduce((outer, key) => (key ? outer.properties[key] : outer), GENERATED_SCHEMAS.config as never);
    expect(keysOf(section), path).toEqual(keys.toSorted());
  }
  for (const [kind, keys] of Object.entries(FRONT_MATTER_KEYS)) {
    const schema = schemaOf(kind);
    expect(keysOf(schema)).toEqual([...keys, ...(kind === "intent" || kind === "memory" ? EVIDENCE_KEYS : [])].sort());
    expect(keysOf(schema.properties.links.anyOf[1].anyOf[0])).toEqual(LINK_KEYS.toSorted());
  }
  expect(keysOf(schemaOf("skill"))).toEqual(["$schema", ...MANIFEST_KEYS].sort());
  expect(keysOf(schemaOf("baseline").anyOf[1])).toEqual(BASELINE_KEYS.toSorted());
});

const SAMPLES: Record<string, RegExp> = {
  config: /(?:\.trueup|workspace)\/config\.yaml$/,
  intent: /intents\/.*\.md$/,
  plan: /plans\/.*\.md$/,
  memory: /(?:\.trueup|workspace)\/memory\/.*\.md$/,
  scenario: /scenarios\/.*\.md$/,
  claims: /claims\/.*\.json$|\/claims\.json$/,
  flows: /\/flows\.yaml$/,
  baseline: /baseline\.jsonl$/,
  skill: /skill\.json(?:\.txt)?$/,
  "skill-scenario": /fixtures\/scenarios\/.*\.json$/,
  "skill-hooks": /fixtures\/test\.json$/,
};
const committed = execFileSync("git", ["ls-files", "-z"], { cwd: PROJECT, encoding: "utf8" }).split("\0");

test.each(Object.entries(SAMPLES))("every example and frozen sample fits %s", (name, pattern) => {
  const files = committed.filter((file) => pattern.test(file));
  expect(files).not.toEqual([]);
  for (const file of files) {
    const text = fs.readFileSync(join(PROJECT, file), "utf8");
    const parts = file.endsWith(".jsonl")
      ? text.trim().split("\n")
      : [file.endsWith(".md") ? (/^---$(.*?)^---$/ms.exec(text)?.[1] ?? "") : text];
    for (const part of parts) expect(misfits(name, parse(part)), file).toBe("");
  }
});

type Reader = (text: string, repo: Repo) => unknown;

const belief =
  (file: string): Reader =>
  (text) =>
    parseBeliefFile(`.trueup/${file}.md`, `---\n${text}\n---\n`);
const fixture =
  (file: string): Reader =>
  (text, repo) =>
    readFixtures(repo.write({ [`fixtures/${file}.json`]: text }).cwd, ".");
const PRINT = "0123456789abcdef";
const LINK = {
  task: 1,
  to: "sym:a.ts#f",
  code: `v1 ${PRINT} ${PRINT}`,
  text: PRINT,
  exposure: "pub",
  errors: 1,
  imports: PRINT,
  twins: "a",
  uses: { "sym:a.ts#g": `${PRINT} ${PRINT}` },
  proposed: true,
  why: "So.",
};
const EVIDENCE = [
  { claim: "a" },
  { claims: "a.json" },
  { spec: "a.ts", invariant: "i" },
  { command: "true", timeout: 5, why: "So." },
  { scenario: "s" },
];
const HOOKS = { setup: [["a"]], after_response: { approve: [["a"]] }, teardown: [["a"]] };
const usual = JSON.parse(JSON.stringify(parseConfig("")));

/** A value that uses every key, and the real reader. */
const FULL: Record<string, [object, Reader]> = {
  config: [
    {
      ...usual,
      version: 1,
      ignore: ["a"],
      languages: ["go"],
      agent: { ...usual.agent, tools: { a: "read" }, model: "m", maxTurns: 1, timeout: 1 },
    },
    parseConfig,
  ],
  intent: [
    {
      version: 2,
      type: "goal",
      status: "active",
      supersedes: ["a"],
      source: "a",
      links: [LINK, "int:a"],
      evidence: EVIDENCE,
      sufficient: true,
    },
    belief("intents/a"),
  ],
  memory: [
    { version: 2, type: "decision", supersedes: "a", source: "a", links: [LINK], evidence: EVIDENCE, sufficient: true },
    belief("memory/a"),
  ],
  plan: [{ version: 1, source: "a", links: [LINK] }, belief("plans/active/a")],
  scenario: [{ version: 1, links: [LINK] }, belief("scenarios/a")],
  claims: [
    {
      version: 1,
      claims: [
        { kind: "literal-result", package: "a", binding: "f", value: 1, id: "a", why: "So." },
        { kind: "drained", of: "dead-field", package: "a", cards: [{ struct: "S", field: "f" }] },
      ],
    },
    (text) => claimsIn("c.json", text),
  ],
  flows: [
    {
      version: 1,
      flows: [
        {
          name: "f",
          package: "P",
          mutations: ["m"],
          read: "s",
          guard: { call: "g", gives: true, on: "s" },
          write: [{ state: "s", from: "s", optional: true }],
          "other-writes": "allowed",
        },
      ],
      layers: [{ name: "l", packages: "P" }],
    },
    (text) => parseFlowFile("f.yaml", text),
  ],
  baseline: [
    { part: "graph", subject: "s", rule: "r", severity: "HIGH", fingerprint: "0", why: "So." },
    (text, repo) =>
      readBaseline(repo.write({ ".trueup/baseline.jsonl": `{"format":"trueup-baseline","version":1}\n${text}` }).cwd),
  ],
  tools: [
    { a: "read" },
    async (text, repo) => settingsFor(await openProject(repo.write({ "t.json": text })), { tools: "t.json" }),
  ],
  skill: [
    { version: 1, language: "go", run: ["a", "b"], yield_version: "1" },
    (text, repo) => readManifest(repo.write({ "skill.json": text }).cwd),
  ],
  "skill-scenario": [
    {
      description: "d",
      answers: { approve: "yes" },
      commands: { deploy: { exit_code: 1, stdout: "" }, b: "run" },
      reports: { r: { ok: true, checked: 1 } },
      unstubbed: "run",
      expect: { status: "blocked", steps: ["deploy"], never: "deploy" },
      ...HOOKS,
    },
    fixture("scenarios/a"),
  ],
  "skill-hooks": [{ version: 1, ...HOOKS }, fixture("test")],
  "skill-responses": [{ approve: { value: "yes" } }, fixture("responses")],
};

const WRONG = ["wrong", "", 0, 3, -1, 1.5, true, null, [], [["a"]], { wrong: {} }];

/** Each way to get one thing wrong: a key is dropped or misspelt, or a value is replaced. */
function* slipsOf(value: unknown): Generator<unknown> {
  yield* WRONG;
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    for (const slip of slipsOf(inner))
      yield Array.isArray(value) ? value.with(Number(key), slip) : { ...value, [key]: slip };
    if (Array.isArray(value)) continue;
    const rest = Object.fromEntries(Object.entries(value).filter(([each]) => each !== key));
    yield* [rest, { ...rest, [key.slice(0, -1)]: inner }, { ...rest, [`${key}x`]: inner }];
  }
}

test.each(Object.entries(FULL))("what the reader of %s refuses, its schema refuses", async (name, [full, read]) => {
  const repo = workspaceWith({ "main.ts": PROGRAM, "skill.json": '{"run": ["a"]}', "fixtures/responses.json": "{}" });
  const refusal = (value: unknown) =>
    Promise.resolve()
      .then(() => read(JSON.stringify(value), repo))
      .then(
        () => "",
        (error) => `${error.name}: ${error.message}`,
      );
  for (const value of [full, { $schema: "a.json", ...full }])
    expect([misfits(name, value), await refusal(value)]).toEqual(["", ""]);
  const missed = new Set<string>();
  for (const value of slipsOf(full)) if (misfits(name, value) === "") missed.add(await refusal(value));
  expect([...missed].filter(Boolean)).toEqual([]);
});
