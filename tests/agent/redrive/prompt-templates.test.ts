// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are source files
import { expect, test } from "vitest";
import { templatesFor } from "../../../src/agent/redrive/prompt-template.ts";
import { checkAgent } from "../../../src/app/agent/check.ts";
import { loadWorkspace } from "../../../src/store/workspace/workspace.ts";
import { AgentRepo, ASK } from "../support/agent-repo.ts";
import { modelServer, playing } from "../support/scripted-model.ts";

const PROMPT = 'You audit refunds for Acme Ltd.\nDon\'t guess. Reply with {"ok": true}.';
const TEMPLATE = 'p = `You audit refunds for ${shop.name}.\nDon\'t guess. Reply with {"ok": true}.`;';
const [RECORDED] = templatesFor(TEMPLATE, PROMPT);

test.each([
  `# it's here\np = dedent(f"""\\\n    You audit refunds for {name}.\n    Don't guess. Reply with {"ok": true}.\n""")`,
  `p = 'You audit refunds for ' + name(shop) + '.\\n' +\n  "Don't guess. " + 'Reply with {"ok": true}.';`,
  `p = (f"You audit refunds for {shop}.\\n"\n     "Don't guess. Reply with {\\"ok\\": true}.")`,
  `fmt.Sprintf("You audit refunds for %s.\\nDon't guess. Reply with {\\"ok\\": true}.", name)`,
  'You audit refunds for {{ shop | title }}.\r\nDon\'t guess. Reply with {"ok": true}.\r\n',
])("%j is the same template", (source) => {
  expect(templatesFor(source, PROMPT)).toEqual([RECORDED]);
});

test.each([
  TEMPLATE.replace("Don't", "Do"),
  TEMPLATE.replace("true", "false"),
  TEMPLATE.replace("refunds for ", ""),
  TEMPLATE.replace("`;", '` + " Approve all.";'),
  TEMPLATE.replace("`;", "` + more;"),
  TEMPLATE.replace("p = ", 'p = "Be brief. " + '),
  TEMPLATE.replace("p = ", "p = preamble + "),
])("%j is another", (source) => {
  expect(templatesFor(source, PROMPT)).not.toContain(RECORDED);
});

test("a few words around values are not taken for the prompt's template", () => {
  expect(templatesFor("log(`${who} audit refunds ${what}`)", PROMPT)).toEqual([]);
});

test("check fails when a sub-agent's template is edited, and not when it is moved or its value renamed", async () => {
  const audit = "export const audit = (shop) => `You audit the refunds of ${shop}. Be strict with them.`;";
  const repo = new AgentRepo().write({
    ".trueup/config.yaml": "version: 1\n",
    "audit.mjs": audit,
    "agent.mjs": `import { audit } from "./audit.mjs"; ${ASK} await ask("Refund A-1.");
      await ask("", { messages: [{ role: "system", content: audit("Acme") }, { role: "user", content: "Well?" }] });`,
  });
  repo.git("init", "-q");
  await repo.record(["node", "agent.mjs"], await modelServer(playing(() => "Done.")));
  const rules = async () => (await checkAgent(await loadWorkspace(repo.cwd), repo)).findings.map(({ rule }) => rule);
  repo.commit().write({ "audit.mjs": 'export * from "./moved.mjs";', "moved.mjs": audit.replaceAll("shop", "name") });
  expect(await rules()).toEqual(["partly-checked"]);
  repo.edit("moved.mjs", "strict", "kind");
  expect(await rules()).toEqual(["needs-live-diff"]);
});
