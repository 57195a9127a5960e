import { merge } from "../../src/app/gate/merge.ts";
import { sourceDocument } from "../../src/app/import/sources.ts";
import { possibleIds } from "../../src/app/locators.ts";
import { readFixtures } from "../../src/app/skills/authoring/fixtures.ts";
import { readManifest } from "../../src/app/skills/manifest.ts";
import { BeliefSet } from "../../src/graph/belief-set.ts";
import { withoutGeneratedBlocks } from "../../src/graph/import/docs/generated-blocks.ts";
import { formatOf } from "../../src/graph/import/docs/index.ts";
import { readYigraf } from "../../src/graph/import/yigraf/workspace.ts";
import { wordsOf } from "../../src/graph/prose.ts";
import { JsonDocument } from "../../src/hosts/formats/json-document.ts";
import { TomlTable } from "../../src/hosts/formats/toml-table.ts";
import { parseCodeLocator } from "../../src/model/locator.ts";
import { checkText, summaryLines } from "../../src/report/findings.ts";
import { render } from "../../src/report/formats/index.ts";
import { claimsIn } from "../../src/store/facts/claim-files.ts";
import { readBaseline } from "../../src/store/gate/baseline-file.ts";
import { parseBeliefFile } from "../../src/store/workspace/belief-files.ts";
import { INITIAL_CONFIG, parseConfig } from "../../src/store/workspace/config.ts";
import { parseFlowFile } from "../../src/store/workspace/flow-file.ts";
import { confinedPath } from "../../src/store/workspace/layout.ts";
import { requireSlug } from "../../src/store/workspace/slugs.ts";
import { type FuzzTarget, textsIn, written } from "./target.ts";

const LINE = /:[1-9]\d*: /;
const WORKSPACE = "tests/formats/v1/workspace";

function beliefs(name: string, file: string, samples: () => string[]): FuzzTarget {
  const read = (text: string): unknown => [new BeliefSet([parseBeliefFile(`.trueup/${file}`, text)]), wordsOf(text)];
  return { name, samples, read, place: LINE };
}

const CONFIG = `${INITIAL_CONFIG}facts:
  paths: [src]
  state: {read: [db.get], write: [db.set]}
agent:
  redact: ["key-\\\\d+"]
  tools: {lookup: read}
  ignore:
    arguments: [request_id]
`;

const DOCUMENT = `---
status: accepted
---
# 1. Use one cart

## Status
Superseded by [ADR 2](0002-two.md)

## Rules
- Never call \`Cart.add\` twice. **FR-001**: It MUST hold.
- [x] 1.1 T001 [P] Write src/cart.ts _Requirements: 1.1_

### Requirement: Limit
WHEN a cart is full THEN it SHALL refuse.

### User Story 1 - Pay (Priority: P1)
| a | b |
`;
const DOCUMENT_PATHS = [
  ...["docs/adr/0001-one.md", "AGENTS.md", ".kiro/specs/a/requirements.md", ".kiro/specs/a/tasks.md"],
  ...["openspec/specs/a/spec.md", "openspec/changes/a/tasks.md", "specs/001-a/spec.md", "specs/001-a/tasks.md"],
];

const YIGRAF = `---
id: mem:001
status: active
concerns: [{sym: "sym:a.py#f", anchor: "00", anchor_algo: astnorm-v1}]
supersedes: [mem:000]
edges:
  task:a/1: {tracks: int:limit, requires: [task:a/2], implements: [sym:a.py#f]}
---
## Requirement
At most 50.

**Why:** It is cheap.

- [x] {#1} First
- [ ] {#2} Second
`;

/** Files that people write, and what they type. */
export const FILE_TARGETS: FuzzTarget[] = [
  beliefs("intents", "intents/a.md", () =>
    textsIn(/intents\/(?:rule|c|settings)\.md$/, WORKSPACE, "tests/formats/evidence-v2"),
  ),
  beliefs("plans", "plans/active/a.md", () => textsIn(/^plans\/.*\.md$/, WORKSPACE)),
  beliefs("memory", "memory/464020869b-a.md", () => textsIn(/^memory\/.*\.md$/, WORKSPACE)),
  { name: "config", samples: () => [CONFIG], read: (text) => parseConfig(text), place: LINE },
  {
    name: "claims",
    samples: () => textsIn(/claims\.json$/, "tests/formats/claims-v1"),
    read: (text) => claimsIn("claims.json", text),
    place: LINE,
  },
  {
    name: "flows",
    samples: () => textsIn(/flows\.yaml$/, "tests/formats/flows-v1", "examples/facts/flows"),
    read: (text) => parseFlowFile("flows.yaml", text),
    place: LINE,
  },
  {
    name: "fixtures",
    samples: () => textsIn(/scenarios\/.*\.json$/, "examples/skills"),
    read(text, folder) {
      written(folder, "skill.json", '{"run": ["none"]}');
      written(folder, "fixtures/scenarios/a.json", text);
      return readFixtures(folder, "skill");
    },
    place: LINE,
  },
  {
    name: "manifest",
    samples: () => textsIn(/skill\.json$/, "examples/skills"),
    read(text, folder) {
      written(folder, "skill.json", text);
      return readManifest(folder);
    },
    place: /skill\.json/,
  },
  {
    name: "baseline",
    samples: () => textsIn(/\.jsonl$/, "tests/formats/baseline-v1"),
    read(text, folder) {
      written(folder, ".trueup/baseline.jsonl", text);
      return readBaseline(folder);
    },
    place: /baseline\.jsonl/,
  },
  {
    name: "reports",
    samples: () =>
      textsIn(/\.json$/, "tests/formats/shard-report-v1").map((text) =>
        JSON.stringify({ ...JSON.parse(text), shard: undefined }),
      ),
    async read(text, folder) {
      const result = await merge.run({ reports: [written(folder, "report.json", text)] }, { cwd: folder });
      const report = { result, summary: summaryLines(result), version: "1" };
      const formats = ["sarif", "junit", "markdown", "github", "html"] as const;
      return [JSON.stringify(result), checkText(result), ...formats.map((format) => render(format, report))];
    },
    place: /report\.json/,
  },
  {
    name: "locators",
    samples: () => ["sym:src/a.py#Cart.add", "file:C#/a b.cs", "./src/a.ts#Cart.#total", "int:limit", "C:\\src\\a.ts"],
    read(text, folder) {
      const ids = possibleIds({ root: folder, cwd: folder }, text);
      const paths = ids.map((id) => confinedPath(folder, parseCodeLocator(id)?.path ?? ""));
      return text.startsWith("int:") ? requireSlug(text, "int:") : paths;
    },
  },
  {
    name: "documents",
    samples: () => [DOCUMENT],
    read(text) {
      const document = sourceDocument("a.md", withoutGeneratedBlocks(text));
      return DOCUMENT_PATHS.map((path) => formatOf(path)?.read([{ ...document, path }]));
    },
    place: LINE,
  },
  {
    name: "yigraf",
    samples: () => [YIGRAF],
    read(text) {
      const document = sourceDocument("yigraf/a.md", text);
      return readYigraf((folder) => [{ ...document, path: `yigraf/${folder}/a.md` }]);
    },
    place: /a\.md/,
  },
  {
    name: "host-json",
    samples: () => [
      '{\n  // Mine.\n  "hooks": {"Stop": [{"command": "a"},]},\n  "mcpServers": {"other": {"args": ["x"]}}\n}\n',
    ],
    read(text) {
      const document = new JsonDocument("settings.json", text);
      document.set(["mcpServers", "trueup"], { command: "trueup" });
      document.push(["hooks", "Stop"], { command: "trueup" });
      return document.get(["hooks"]);
    },
    place: /settings\.json/,
  },
  {
    name: "host-toml",
    samples: () => [
      'model = "a"\n\n[mcp_servers.trueup] # Ours.\ncommand = "old"\nargs = ["mcp"]\n\n[other]\ntext = """\n[a]\n"""\n',
    ],
    read: (text) => new TomlTable("config.toml", "mcp_servers", "trueup").write(text, { command: "new", args: ["a"] }),
    place: /config\.toml/,
  },
];
