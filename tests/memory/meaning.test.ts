import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { cosinesTo } from "../../src/app/memory/meaning.ts";
import { recall } from "../../src/app/memory/recall.ts";
import { rankMemories } from "../../src/graph/memory/ranking.ts";
import { loadWorkspace, type Workspace } from "../../src/store/workspace/workspace.ts";
import { defaultModelFolder } from "../../src/system/embeddings/download.ts";
import { type Embedder, openEmbedder } from "../../src/system/embeddings/embedder.ts";
import { loadRuntime } from "../../src/system/embeddings/runtime.ts";
import { available } from "../support/optional.ts";
import { PROJECT, Repo, scratchFolder } from "../support/repo.ts";
import { PARAPHRASES } from "./paraphrases.ts";
import { recalledIds } from "./support.ts";

process.env.TRUEUP_CACHE_DIR = join(PROJECT, "node_modules/.cache/trueup");
const model = await defaultModelFolder(true).catch(() => "");
const MONEY = "how do we represent money";

function shop(count = PARAPHRASES.length) {
  const files = PARAPHRASES.slice(0, count).map(([statement, why], index) => [
    `.trueup/memory/m${index}.md`,
    `${statement}\n\n## Why\n\n${why}\n`,
  ]);
  return Repo.with(Object.fromEntries(files));
}

async function realEmbedder() {
  const embedder = await openEmbedder(loadRuntime(undefined), (name) => join(model, name));
  onTestFinished(() => embedder.close());
  return embedder;
}

/** Ranks as `recall` does, without loading the model again for each question. */
async function hits(workspace: Workspace, column: 2 | 3, embedder?: Embedder) {
  const ranks: number[] = [];
  for (const [index, { [column]: query }] of PARAPHRASES.entries()) {
    const cosines = embedder && (await cosinesTo(await embedder.embed(query), embedder, workspace));
    const listed = rankMemories(workspace.beliefs, query, { all: false, cosines }).slice(0, 5);
    ranks.push(listed.findIndex(({ memory }) => memory.id === `mem:m${index}`));
  }
  return { first: ranks.filter((rank) => rank === 0).length, listed: ranks.filter((rank) => rank >= 0).length };
}

describe.runIf(available("all-MiniLM-L6-v2 from Hugging Face", model !== ""))("with the real model", () => {
  test("it beats words on paraphrases, and loses nothing on keywords", async ({ annotate }) => {
    const repo = await shop();
    const [workspace, embedder] = [await loadWorkspace(repo.cwd), await realEmbedder()];
    const paraphrases = { words: await hits(workspace, 2), meaning: await hits(workspace, 2, embedder) };
    const keywords = { words: await hits(workspace, 3), meaning: await hits(workspace, 3, embedder) };
    await annotate(JSON.stringify({ of: PARAPHRASES.length, paraphrases, keywords }));
    expect(paraphrases.meaning.first).toBeGreaterThanOrEqual(paraphrases.words.first + 12);
    expect(paraphrases.meaning.listed).toBeGreaterThanOrEqual(23);
    expect(keywords.meaning.first).toBeGreaterThanOrEqual(keywords.words.first);
    expect(await recalledIds(repo, "who won the football match", { semantic: true })).toEqual([]);
  });

  test("the configuration turns it on, and an edited memory is embedded again", async () => {
    const repo = (await shop(3)).write({ ".trueup/config.yaml": "memory:\n  model: all-MiniLM-L6-v2\n" });
    expect(repo.json("recall", MONEY)).toMatchObject({ mode: "semantic", memories: [{ id: "mem:m0" }] });
    expect(repo.json("recall", MONEY, "--no-semantic")).toMatchObject({ mode: "lexical", memories: [] });
    repo.write({ ".trueup/memory/m0.md": `Dogs and cats are welcome in the office. ${"Puppies too. ".repeat(900)}` });
    expect(await recalledIds(repo, "pets")).toEqual(["mem:m0"]);
  });

  test("a named folder works, and broken weights fall back to words", async () => {
    const repo = await shop(3);
    const folder = scratchFolder();
    fs.copyFileSync(join(model, "tokenizer.json"), join(folder, "tokenizer.json"));
    fs.copyFileSync(join(model, "onnx/model_quantized.onnx"), join(folder, "model.onnx"));
    expect(await recall.run({ text: MONEY, model: folder }, repo)).toMatchObject({ memories: [{ id: "mem:m0" }] });
    fs.truncateSync(join(folder, "model.onnx"), 1000);
    const { status, stdout, stderr } = repo.run(["recall", "cents", "--model", folder]);
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toMatch(/^Recalled by words, not by meaning: the model could not be run.*\nmem:m0/);
  });
});
