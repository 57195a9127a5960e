import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inputsNamed } from "../../src/app/agent/compare-inputs.ts";
import { settingsFor } from "../../src/app/agent/judge-settings.ts";
import { openProject } from "../../src/app/agent/project.ts";
import { readFlowFiles } from "../../src/app/facts/flows.ts";
import { readReports } from "../../src/app/gate/report-files.ts";
import { readFixtures } from "../../src/app/skills/authoring/fixtures.ts";
import { readManifest } from "../../src/app/skills/manifest.ts";
import { sourceDigest } from "../../src/app/skills/source-digest.ts";
import * as trueup from "../../src/index.ts";
import { decodeText } from "../../src/model/text.ts";
import { standingClaims } from "../../src/store/facts/claim-files.ts";
import { readBaseline, writeBaseline } from "../../src/store/gate/baseline-file.ts";
import { readRun } from "../../src/store/runs/run-reader.ts";
import { parseBeliefFile } from "../../src/store/workspace/belief-files.ts";
import { parseConfig } from "../../src/store/workspace/config.ts";
import { addSettings } from "../../src/store/workspace/config-edits.ts";
import { parseFlowFile } from "../../src/store/workspace/flow-file.ts";
import { loadConfig, loadWorkspace } from "../../src/store/workspace/workspace.ts";
import { type Files, PROJECT, type Repo } from "../support/repo.ts";
import { findingsOf, messagesWith, PROGRAM, pretty, workspaceWith } from "./support.ts";

type Variants = Record<string, (text: string) => string | Buffer>;

const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const SAVED: Variants = {
  clean: (text) => text,
  "a byte order mark": (text) => `\ufeff${text}`,
  CRLF: crlf,
  "lone CR": (text) => text.replaceAll("\n", "\r"),
  "UTF-16 from PowerShell": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "UTF-16, big-endian": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Windows-1252": (text) => Buffer.from(crlf(text).replaceAll("’", "\x92"), "latin1"),
};
const TYPED: Variants = {
  "no final newline": (text) => text.trimEnd(),
  "trailing blanks": (text) => `${text.replaceAll("\n", " \t\n")}\n\n`,
};
const YAML: Variants = {
  "no-break spaces": (text) => text.replace(/^ +/gm, (blanks) => "\u00a0".repeat(blanks.length)),
  "version 1.0": (text) => text.replace("version: 1", "version: 1.0"),
  comments: (text) => text.replace("version: 1", "# Ours\nversion: 1 # for now"),
};
const STRICT_JSON: Variants = {
  tabs: (text) => text.replace(/^ +/gm, (blanks) => "\t".repeat(blanks.length / 2)),
  "ConvertTo-Json's spacing": (text) => text.replaceAll('": ', '":  '),
};
const JSONC: Variants = {
  ...STRICT_JSON,
  comments: (text) => `// It's "ours" [\n${text.replace(",\n", ", /* one, two */ // three\n")}`,
  "trailing commas": (text) => text.replace(/(?<=[^[{,\s])(?=\n *[\]}])/g, ","),
};
const WITH_SCHEMA: Variants = { ...JSONC, $schema: (text) => text.replace("{", '{"$schema": "../x.schema.json",') };
const PATHS: Variants = {
  backslashes: (text) => text.replaceAll("src/", "src\\"),
  "./": (text) => text.replaceAll("src/", "./src/"),
  "decomposed accents": (text) => text.replaceAll("src/café", "src/café".normalize("NFD")),
};

const beliefs = async ({ cwd }: Repo) => (await loadWorkspace(cwd)).beliefs.all;
const LINK = { to: "sym:src/café.ts#Cart.add" };
const SKILL = { "s/skill.json": '{"run": ["node", "main.ts"]}', "s/main.ts": PROGRAM };
const fixtures = (repo: Repo) => readFixtures(repo.path("s"), "s");
const messages = (file: string) => async (repo: Repo) => inputsNamed(await openProject(repo), file)[0].trajectory;
const REFUND = {
  gaps: [],
  conversations: [
    {
      steps: expect.arrayContaining([
        expect.objectContaining({ text: "Refund the café’s order." }),
        expect.objectContaining({ tool: "refund", arguments: { amount: 5 } }),
      ]),
    },
  ],
};
const FLOWS = [
  { flows: [{ name: { text: "café" }, mutations: [{ text: "*_all" }], write: [{ state: { text: "no" } }] }] },
];
const ENTRY = { part: "graph", subject: "int:café", rule: "gone", severity: "HIGH", fingerprint: "0" } as const;
const BASELINE = `{"format":"trueup-baseline","version":1}\n${JSON.stringify(ENTRY)}\n`;
const CLAIM = { kind: "no-dead-field", package: "src/café.ts", why: "It’s at http://x/*y*/, ]" };
const CLAIMS = { claims: [{ kind: "literal-result", package: "Loans", binding: "days", value: 21 }] };

interface Format {
  file: string;
  text: string;
  variants?: Variants;
  beside?: Files;
  read(repo: Repo): unknown;
  value: object;
}

const FORMATS: Format[] = [
  {
    file: ".trueup/config.yaml",
    text: "version: 1\nignore:\n  - café/\n  - *.log\n  - !keep.log\ncheck:\n  requireReason: yes\nfacts:\n  flows: no\n",
    variants: {
      ...YAML,
      "two documents": (text) => `---\n${text.replace("facts:", "---\nfacts:")}---\n`,
      $schema: (text) => `$schema: x.json\n${text}`,
    },
    read: ({ cwd }) => loadConfig(cwd),
    value: { ignore: ["café/", "*.log", "!keep.log"], check: { requireReason: true }, facts: { flows: ["no"] } },
  },
  {
    file: ".trueup/intents/a.MD",
    text: `---\nversion: 1\nstatus: Proposed\nlinks:\n  - to: ${LINK.to}\n    why: no\n---\n\nThe café’s cart.\n`,
    variants: { ...YAML, ...PATHS, "a blank first line": (text) => `\n${text}` },
    read: beliefs,
    value: [{ id: "int:a", status: "proposed", statement: "The café’s cart.", links: [{ ...LINK, why: "no" }] }],
  },
  {
    file: ".trueup/memory/0123456789-a.md",
    text: `---\nversion: 1\nlinks: ${LINK.to}\n---\n\nCount lines.\n\n## Why\n\nIt’s simple.\n`,
    variants: { ...YAML, ...PATHS },
    read: beliefs,
    value: [{ id: "mem:0123456789", why: "It’s simple.", links: [LINK] }],
  },
  {
    file: ".trueup/scenarios/refund.md",
    text: `---\nversion: 1\nlinks:\n  - ${LINK.to}\n---\n`,
    variants: { ...YAML, ...PATHS },
    read: async ({ cwd }) => (await loadWorkspace(cwd)).beliefs.scenarios,
    value: [{ name: "refund", links: [LINK] }],
  },
  {
    file: ".trueup/plans/active/p.md",
    text: "# Café\n\n- [x] {#1} One\n- [ ] Two\n\n- [x](link) is no task\n",
    variants: Object.fromEntries(
      [
        ["* [X] ", "* [ ] "],
        ["1. [x] ", "2) [] "],
        ["+ [ x] ", "+ [  ] "],
        ["-[x ]", "-[ ]"],
        ["•\t[✓] ", "•\t[\u00a0]\u00a0"],
        ["- \\[x] ", "- \\[ \\] {#2} "],
      ].map(([done, open]) => [done, (text: string) => text.replace("- [x] ", done).replace("- [ ] ", open)]),
    ),
    read: beliefs,
    value: [
      { id: "task:p/1", done: true, statement: "One" },
      { id: "task:p/2", done: false, statement: "Two" },
    ],
  },
  {
    file: ".trueup/claims/a.JSON",
    text: pretty({ claims: [CLAIM] }),
    variants: WITH_SCHEMA,
    read: ({ cwd }) => standingClaims(cwd),
    value: [{ claim: CLAIM }],
  },
  {
    file: "flows.yaml",
    text: "version: 1\nflows:\n  - name: café\n    package: Bank\n    mutations: *_all\n    write: no\n",
    variants: YAML,
    read: ({ cwd }) => readFlowFiles(cwd, [".\\flows.yaml"]),
    value: FLOWS,
  },
  {
    file: "flows.json",
    text: pretty({ flows: [{ name: "café", package: "Bank", mutations: "*_all", write: "no" }] }),
    variants: WITH_SCHEMA,
    read: ({ cwd }) => readFlowFiles(cwd, ["flows.json"]),
    value: FLOWS,
  },
  {
    file: ".trueup/baseline.jsonl",
    text: BASELINE,
    variants: {
      comments: (text) => text.replace("\n", "\n// Until May.\n# Ask Jo.\n"),
      commas: (text) => text.replaceAll("}\n", ",},\n"),
    },
    read: ({ cwd }) => readBaseline(cwd),
    value: [{ entry: ENTRY }],
  },
  {
    file: "s/skill.json",
    text: pretty({ version: 1, run: ["node", "café.ts"] }),
    variants: WITH_SCHEMA,
    read: (repo) => readManifest(repo.path("s")),
    value: { run: ["node", "café.ts"], warnings: [] },
  },
  {
    file: "s/fixtures/scenarios/no.JSON",
    text: pretty({ input: "café", expect: { status: "refused", never: "deploy" } }),
    variants: WITH_SCHEMA,
    beside: SKILL,
    read: fixtures,
    value: { scenarios: [{ name: "no", input: "café", expect: { never: ["deploy"] } }], warnings: [] },
  },
  {
    file: "s/fixtures/test.json",
    text: pretty({ version: 1, setup: [["echo", "café"]] }),
    variants: WITH_SCHEMA,
    beside: { ...SKILL, "s/fixtures/responses.json": "{}" },
    read: fixtures,
    value: { hooks: { setup: [["echo", "café"]] } },
  },
  { file: "run.json", text: pretty(messagesWith(5)), variants: JSONC, read: messages("run.json"), value: REFUND },
  {
    file: "run.jsonl",
    text: messagesWith(5)
      .map((each) => `${JSON.stringify(each)}\n`)
      .join(""),
    variants: { comments: (text) => `// Monday\n${text}` },
    read: messages("run.jsonl"),
    value: REFUND,
  },
  {
    file: "session.jsonl",
    text: [
      '{"type": "user", "sessionId": "s", "uuid": "1", "message": {"role": "user", "content": "Refund the café’s order."}}',
      '{"type": "assistant", "sessionId": "s", "uuid": "2", "parentUuid": "1", "message": {"role": "assistant", "content": [{"type": "text", "text": "No."}]}}\n',
    ].join("\n"),
    variants: STRICT_JSON,
    read: messages("session.jsonl"),
    value: { conversations: [{ steps: [{ text: "Refund the café’s order." }, { text: "No." }] }] },
  },
  {
    file: "tools.json",
    text: pretty({ café: "Read", refund: "write" }),
    variants: WITH_SCHEMA,
    read: async (repo) => Object.entries(settingsFor(await openProject(repo), { tools: "tools.json" }).tools),
    value: [
      ["café", "read"],
      ["refund", "write"],
    ],
  },
  {
    file: "reports/1.JSON",
    text: pretty({ ok: true, checked: 3, parts: ["graph"], findings: [], folder: "café" }),
    variants: STRICT_JSON,
    read: ({ cwd }) => readReports(cwd, ["reports"]),
    value: [{ result: { checked: 3, folder: "café" } }],
  },
  {
    file: "loans.bosatsu",
    text: "package Loans\n\n# The café’s.\ndef days(since: Int) -> Int:\n  _ = sub(2026, since)\n  21\n",
    variants: { tabs: (text) => text.replaceAll("  ", "\t") },
    beside: { "c.json": pretty(CLAIMS) },
    read: (repo) => trueup.verifyClaims({ claims: "c.json", paths: ["."] }, repo),
    value: { verdicts: [{ verdict: "supported" }] },
  },
];

function litterBeside(file: string): Files {
  const [, folder = "", name] = /^(.*\/)?(.*)$/.exec(file) ?? [];
  const names = [
    `.${name}.swp`,
    `${name}~`,
    `${name}.orig`,
    `${name}.bak`,
    `._${name}`,
    `#${name}#`,
    ".DS_Store",
    "Thumbs.db",
  ];
  if (/\.md$/i.test(name)) names.push(`~$${name}`);
  return Object.fromEntries(names.map((each) => [folder + each, Buffer.from([0, 5, 22, 7, 0, 2, 0, 0, 255])]));
}

test.each(FORMATS)("$file means the same however it is saved, with litter beside it", async (format) => {
  const repo = workspaceWith({ ...format.beside, ...litterBeside(format.file) });
  for (const [name, vary] of Object.entries({ ...SAVED, ...TYPED, ...format.variants })) {
    repo.write({ [format.file]: vary(format.text) });
    const read = await Promise.resolve(repo)
      .then(format.read)
      .catch((error) => error.message);
    expect(read, name).toMatchObject(format.value);
  }
});

test("a skill's input and response may be saved so too, and keep their exact numbers", async () => {
  const repo = workspaceWith({ ...SKILL, "s/main.ts": PROGRAM.replace(/ {2}(?:ctx.runCommand|for).*\n/g, "") });
  const saved = (text: string) => SAVED["UTF-16 from PowerShell"](`// Ours\n${text}`);
  repo.write({ "in.json": saved('{"who": "café", "n": 1.0,}') });
  const { run_id } = await trueup.runSkill({ skill: "s", input: "in.json" }, repo);
  expect(repo.read(`s/.yield/runs/${run_id}.jsonl`)).toContain('{"who":"café","n":1.0}');
  const response = `{"run_id": "${run_id}", "sequence": 1, "request_id": "approve", "status": "completed", "result": {"value": "yes"},}`;
  repo.write({ "out.json": saved(response), ...litterBeside("s/main.ts") });
  const { result } = await trueup.resumeSkill({ run: run_id, skill: "s", response: "out.json" }, repo);
  expect(result).toEqual({ who: "café", n: 1 });
});

test("tsconfig.json and package.json may be saved so too", async () => {
  const saved = (value: object) =>
    SAVED["UTF-16 from PowerShell"](JSONC.comments(JSONC["trailing commas"](pretty(value)) as string) as string);
  const repo = workspaceWith({
    "package.json": saved({ name: "shop", main: "src/index.ts" }),
    "tsconfig.json": saved({ compilerOptions: { noLib: true, paths: { "@/*": [".\\src\\*"] } } }),
    "src/index.ts": 'import { make } from "@/order";\nexport const total = (n: number) => make(n).sum;\n',
    "src/order.ts":
      "interface Order { sum: number; note: string }\nexport const make = (sum: number): Order => ({ sum, note: 'a' });\n",
    "c.json": pretty(
      ["note", "sum"].map((field) => ({ kind: "dead-field", package: "src/order.ts", struct: "Order", field })),
    ),
  });
  const { verdicts } = await trueup.verifyClaims({ claims: "c.json" }, repo);
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["supported", "refuted"]);
});

test("a skill is the same source after git converts its line ends", () => {
  const repo = workspaceWith(SKILL);
  const digest = () => sourceDigest(repo.path("s"), readManifest(repo.path("s")));
  const before = digest();
  repo.write({ "s/main.ts": crlf(PROGRAM) });
  expect(digest()).toBe(before);
});

test("a recorded run is the same after git converts its line ends, and a hook ends its files", () => {
  const repo = workspaceWith({});
  fs.cpSync(join(PROJECT, "tests/formats/agent-run-v1/corpus/s/8725ae218092"), repo.path("run"), { recursive: true });
  const before = readRun(repo.path("run"), repo.cwd);
  for (const [file, text] of Object.entries(repo.snapshot("run")))
    repo.write({ [`run/${file}`]: crlf(text.replace(/\n?$/, "\n")) });
  repo.write(litterBeside("run/blobs/a"));
  expect(readRun(repo.path("run"), repo.cwd)).toEqual(before);
});

test("a shard's report is ASCII, which no console's code page can garble", () => {
  const repo = workspaceWith({ ".trueup/intents/café.md": "---\nlinks: file:é.txt\n---\nIt’s so.\n" });
  const { stdout } = repo.run(["check", "--shard", "1/1", "--json"]);
  expect(stdout).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(stdout).findings[0].belief).toBe("int:café");
});

describe.each(Object.entries(SAVED))("a write keeps a file saved with %s", (_, save) => {
  const bytes = (repo: Repo, file: string) => fs.readFileSync(repo.path(file));

  test("its encoding, line ends, comments and key order", async () => {
    const plan = "---\nglob: *.ts\n# The café’s.\nversion: 1\n---\n\n* [ ] {#1} One\n* [ ] {#2} Two\n";
    const config = "# The café’s.\nignore: [*.log]\n---\n";
    const baseline = BASELINE.replace("\n", "\n// The café’s.\n").replace('"part":', '"ticket": 7, "part": ');
    const files = [".trueup/plans/active/p.md", ".trueup/config.yaml", ".trueup/baseline.jsonl"];
    const repo = workspaceWith({ [files[0]]: save(plan), [files[1]]: save(config), [files[2]]: save(baseline) });
    await trueup.intent({ slug: "i", statement: "So." }, repo);
    await trueup.link({ from: "task:p/1", to: ["int:i"] }, repo);
    addSettings(repo.cwd, [{ path: ["maxFileKB"], value: 9 }]);
    const added = { ...ENTRY, subject: "int:z" };
    writeBaseline(repo.cwd, [added, ENTRY]);
    const expected = [
      plan.replace("1\n---", "1\nlinks:\n  - task: 1\n    to: int:i\n---"),
      config.replace("---", "\nmaxFileKB: 9\n---"),
      `${baseline}${JSON.stringify(added)}\n`,
    ];
    expect(files.map((file) => decodeText(bytes(repo, file))?.text)).toEqual(expected);
    expect(files.map((file) => bytes(repo, file))).toEqual(expected.map((text) => Buffer.from(save(text))));
  });
});

test("a Windows-1252 file becomes UTF-8 rather than lose a letter", async () => {
  const repo = workspaceWith({ ".trueup/plans/active/p.md": SAVED["Windows-1252"]("- [ ] {#1} Café\n") });
  await trueup.plan({ slug: "p", tasks: ["東京"] }, repo);
  expect(repo.read(".trueup/plans/active/p.md")).toBe("- [ ] {#1} Café\r\n- [ ] {#2} 東京\r\n");
});

test("paths in the configuration may be Windows's", () => {
  const { ignore, facts } = parseConfig(
    "ignore: ['src\\gen\\', ./dist, '\\#a', 'b\\[1\\]']\nfacts:\n  specs: src\\a.ts\n",
  );
  expect([ignore, facts.specs]).toEqual([["src/gen/", "/dist", "\\#a", "b\\[1\\]"], ["src/a.ts"]]);
});

test("every document in a file of flows counts, and so does a guard that YAML takes for a tag", () => {
  const flow = (name: string) => `flows:\n  - name: ${name}\n    package: P\n    mutations: m\n    guard: !short\n`;
  expect(parseFlowFile("f.yaml", `${flow("a")}---\n${flow("b")}`).flows).toMatchObject([
    { name: { text: "a" }, guard: { call: { text: "!short" } } },
    { name: { text: "b" } },
  ]);
});

test.each([
  ["check:\n\tindirect: fail", /:2: .*Indent with spaces/],
  ["ignore: []\nmaxFileKB: 1\nignore: [a]", /:3: `ignore` is given twice/],
  ["memory:\n  model: a: b", /:2: .*single quotes/],
  ['ignore: ["src\\gen"]', /:1: .*backslash in single quotes/],
  ["ignore: &a [x]\nfacts:\n  paths: *a", /:3: .*Write it out/],
  ["<<<<<<< HEAD\nignore: []\n=======\n>>>>>>> b", /:1: this is a merge conflict marker/],
  ['{"run": ["a\\main.py"]}', /:1: .*Correct the backslash/],
  ["{\n'run': []}", /:2: .*Correct the quotes/],
  ['{\n"run": "node main.ts"}', /:2: .*Write: "run": \["node","main.ts"\]/],
  ['{\n<<<<<<< HEAD\n"run": ["a"]\n=======\n>>>>>>> b\n}', /:2: this is a merge conflict marker/],
  ['{"run": ["a"] /* never ends }', /:1: this is not valid JSON/],
  ["```yaml\nignore: []\n```", /:1: .*backticks/],
  ['{"run": [,]}', /:1: this is not valid JSON/],
])("what cannot be read has a line, a cause and a next step: %j", async (text, told) => {
  const read = async () =>
    text.startsWith("{") ? readManifest(workspaceWith({ "skill.json": text }).cwd) : parseConfig(text);
  expect(await read().catch(({ message, hint }) => `${message} ${hint}`)).toMatch(told);
});

test("a damaged line of messages is the one that is named", async () => {
  const repo = workspaceWith({ "a.jsonl": '{"role": "user", "content": "Hi"}\n{"role": "user"}\n{"role": "assis' });
  await expect(messages("a.jsonl")(repo)).rejects.toThrow("a.jsonl:3: this is not valid JSON");
});

test("empty files and values mean nothing", () => {
  expect(parseConfig("# Later.\nignore:\ncheck: ~\nagent:\n  tools: {}\n")).toEqual(parseConfig(""));
  for (const text of ["", "---\n---\n", "---\nlinks:\ntype:\n---"])
    expect(parseBeliefFile(".trueup/intents/a.md", text)).toMatchObject({
      beliefs: [{ type: "requirement", links: [] }],
    });
});

const LINKED = "---\nlinks:\n  - to: file:a.txt\n---\nSo.\n";

test.each([
  ["intents/a.md.txt", LINKED, "HIGH unread-file"],
  ["intents/a", LINKED, "HIGH unread-file"],
  ["intent/a.md", LINKED, "HIGH unread-file"],
  ["memories/a.md", LINKED, "HIGH unread-file"],
  ["a.md", LINKED, "HIGH unread-file"],
  ["config.yml", "facts:\n  specs: a.ts\n", "HIGH unread-file"],
  ["claim/a.json", '{"claims": []}', "HIGH unread-file"],
  ["claims.json", "[]", "LOW unread-file"],
  ["corpus/group/refund/1/events.jsonl", "", "HIGH unread-file"],
  ["intents/a.md", "---\nversion: 1\n---\nlinks:\n  - file:a.txt\n", "HIGH outside-front-matter"],
  ["intents/a.md", '+++\nlinks = ["file:a.txt"]\n+++\n', "HIGH outside-front-matter"],
  ["intents/a.md", "# A\n\nevidence:\n  - command: npm test\n", "HIGH outside-front-matter"],
  ["plans/active/p.md", `${"Words. ".repeat(200)}\n${Buffer.from("- [ ] A\r\n", "utf16le")}`, "LOW unread-task"],
  ["plans/active/p.md", "- [-] Dropped\n", "LOW unread-task"],
])("what would be skipped in silence is a finding: %s %j", async (file, text, start) => {
  const found = await findingsOf(workspaceWith({ [`.trueup/${file}`]: text }));
  expect(found).toEqual([expect.stringContaining(`${start} .trueup/${file}:`)]);
});

test("copies, notes and examples are no finding", async () => {
  const names = ["intents/a.md.orig", "intents/a.md~", "intents/#a.md#", "config.yaml.bak", "README.md", "notes/a.md"];
  const files = Object.fromEntries(names.map((name) => [`.trueup/${name}`, LINKED]));
  const example = "So:\n\n```yaml\nlinks:\n  - file:a.txt\n```\n\nlinks: see file://server/a\n";
  expect(
    await findingsOf(workspaceWith({ ...files, ".trueup/intents/b.md": example, ".trueup/intents/notes.txt": "Hi" })),
  ).toEqual([]);
});
