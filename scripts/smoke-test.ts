// Packs the package, installs the tarball in an empty folder and uses it there: npm run smoke
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Shop, type Trueup, tellStory } from "./story.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = fs.mkdtempSync(join(tmpdir(), "trueup-smoke-"));
const npmScript = process.env.npm_execpath ?? assert.fail("Run this with: npm run smoke");

function node(cwd: string, ...args: string[]): string {
  // A compiler that cannot run proves that the install needs none.
  const env = { ...process.env, CC: "false", CXX: "false" };
  return execFileSync(process.execPath, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function trueup(...args: string[]): { status: number | null; json: Record<string, object> } {
  const { status, stdout } = spawnSync(
    process.execPath,
    [npmScript, "exec", "--no", "--", "trueup", ...args, "--json"],
    { cwd: folder, encoding: "utf8" },
  );
  return { status, json: JSON.parse(stdout) };
}

try {
  node(root, npmScript, "pack", "--silent", "--ignore-scripts", "--pack-destination", folder);
  const [tarball] = fs.readdirSync(folder);
  fs.writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  node(folder, npmScript, "install", "--silent", "--no-audit", "--no-fund", `./${tarball}`);
  assert.ok(fs.existsSync(join(folder, "node_modules/trueup/dist/THIRD-PARTY-LICENSES.txt")));
  fs.cpSync(join(root, "tests/data/languages"), join(folder, "samples"), { recursive: true });
  fs.cpSync(join(root, "examples/shop/src"), join(folder, "src"), { recursive: true });

  trueup("init");
  const { languages = {}, skipped } = trueup("build").json;
  assert.deepEqual([Object.keys(languages).length, skipped], [16, []]);
  trueup("intent", "limit", "-s", "A cart holds at most 50 lines.");
  trueup("link", "int:limit", "sym:src/cart.js#MAX_LINES");
  assert.equal(trueup("check").status, 0);
  fs.writeFileSync(join(folder, "src/cart.js"), "export const MAX_LINES = 51");
  assert.equal(trueup("check").status, 1);

  for (const language of ["typescript", "bosatsu"]) {
    fs.cpSync(join(root, "examples/facts", language), join(folder, language), { recursive: true });
    const { counts } = trueup("facts", "verify", `${language}/review.json`, language).json;
    assert.deepEqual(counts, { supported: 2, refuted: 1, "not-provable": 0 });
    assert.notEqual(trueup("facts", "explore", language, "--agenda-type", "observed-constant").json.total, 0);
  }

  const cli = join(folder, "node_modules/trueup/dist/cli/trueup.js");
  const shop = new Shop(join(folder, "shop"));
  const inShop: Trueup = (expectedExit, args, env) => {
    const options = { cwd: shop.folder, env: { ...process.env, ...env }, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], options);
    assert.equal(status, expectedExit, stdout + stderr);
    return stdout;
  };
  assert.match((await tellStory(shop, inShop, () => {})).fixed, /completed/);

  trueup("skill", "init", "skills/hello");
  assert.equal(trueup("skill", "test", "skills/hello").status, 0);

  fs.writeFileSync(
    join(folder, "use.ts"),
    'import { check } from "trueup";\nconst ok: boolean = (await check()).ok;\nexport default ok;\n',
  );
  node(
    folder,
    join(root, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "use.ts",
  );
  assert.equal(
    node(folder, "--input-type=module", "-e", 'console.log(String((await import("./use.js")).default))'),
    "false\n",
  );
  console.log("The packed package installs and works.");
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
