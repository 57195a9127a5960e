import { expect, test } from "vitest";
import { Shop, tellStory } from "../scripts/story.ts";
import { connect } from "./support/mcp.ts";
import { Repo } from "./support/repo.ts";

function shopWithCli() {
  const repo = new Repo();
  const trueup = (expectedExit, args, env) => {
    const { status, stdout, stderr } = repo.run(args, { env });
    expect(status, stdout + stderr).toBe(expectedExit);
    return stdout;
  };
  return { repo, shop: new Shop(repo.cwd), trueup };
}

function expectAllFourParts({ check, confirmed, fixed }) {
  expect(check).toMatch(/src\/shipping.js:9: changed: .*The evidence of int:shipping fails/);
  expect(check).toContain("+  return 490");
  expect(check).toContain("`region` no longer reaches the result; 2 callers pass it");
  expect(check).toMatch(/src\/shipping.js:9: refuted: reaches shippingFee\(region\)/);
  expect(check).toContain("affects: scenario:quote");
  expect(confirmed).toMatch(/sentBack.*evidence/s);
  expect(confirmed).not.toContain("completed");
  expect(fixed).toContain("completed");
}

test("a hard-coded price is caught by every part, through the CLI", async () => {
  const { shop, trueup } = shopWithCli();
  expectAllFourParts(await tellStory(shop, trueup, () => {}));
});

test("and through MCP", async () => {
  const { repo, shop, trueup } = shopWithCli();
  await shop.writeBeliefs(trueup);
  const { call } = await connect(repo);
  expect(await call("check")).toMatch(/^OK/);

  shop.hardCodeThePrice();
  const check = await call("check");
  expect(await call("facts_diff", { since: "HEAD" })).toContain("region no longer reaches the result");
  expect(await call("facts_explore", { kinds: ["unused-param"] })).toContain("region");
  const claims = [{ kind: "unused-param", package: "src/shipping.js", binding: "shippingFee", param: "region" }];
  expect(await call("facts_verify", { claims })).toMatch(/^supported/);

  let printed = await call("skill", { action: "run", skill: "resolve-drift" });
  const resolve = async (action: string) => {
    const [, run, sequence] = /skill respond (\S+) .*--sequence (\d+)/.exec(printed);
    const json = JSON.stringify({ action, reason: "It is done." });
    printed = await call("skill", { action: "respond", skill: "resolve-drift", run, sequence: Number(sequence), json });
    return printed;
  };
  const confirmed = await resolve("confirm");
  expect(await resolve("fix")).not.toContain("completed");
  shop.mendThePrice();
  expectAllFourParts({ check, confirmed, fixed: await resolve("fix") });
});
