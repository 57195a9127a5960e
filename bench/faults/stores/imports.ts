import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../../support/folders.ts";
import type { Step, Store } from "../store.ts";
import { trueup } from "../world.ts";
import { RUN_FILES, wholeCorpus } from "./recordings.ts";

const VERNIER_RECORDS = join(REPOSITORY, "../shared/data/agent/divergence-v1/records");

/** A memory as yigraf stores it, with a link that proves the file as it is now. */
function yigrafMemory(number: number, statement: string, file: string, content: string): string {
  const anchor = createHash("sha256").update(content).digest("hex");
  const link = `{sym: "file:${file}", anchor: "${anchor}", anchor_algo: file-sha256-v1}`;
  return `---\nid: mem:${number}\nconcerns: [${link}]\n---\n## ${statement}\n`;
}

export const imports: Store = {
  name: "imports",
  files: new RegExp(
    `^docs/adr/\\d+-choice\\.md$|^yigraf/memory/\\d+-rule\\.md$|^rule_\\d+\\.cfg$|^\\.trueup/imported\\.yaml$|${RUN_FILES.source}`,
  ),
  open(world) {
    let count = 0;
    const docs = (): Step => {
      const titles = [++count, ++count].map((number) => {
        const title = `Choice ${number} was made`;
        const text = `# ${title}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe do it.\n`;
        world.write(`docs/adr/${String(number).padStart(4, "0")}-choice.md`, text);
        return title;
      });
      return {
        args: ["--json", "import", "docs"],
        async verify(isDone) {
          // It reads the ledger.
          const { added } = await trueup.importDocs({ dryRun: true }, world.here);
          if (!isDone) return;
          assert.deepEqual(added, []);
          world.memories.push(...titles);
        },
      };
    };
    const yigraf = (): Step => {
      const numbers = [++count, ++count];
      const statementOf = (number: number): string => `Rule ${number} is kept`;
      for (const number of numbers) {
        const file = `rule_${number}.cfg`;
        world.write(file, "kept");
        world.write(`yigraf/memory/${number}-rule.md`, yigrafMemory(number, statementOf(number), file, "kept"));
      }
      // The second link has drifted under yigraf, and no fault may clear it.
      world.write(`rule_${count}.cfg`, "broken");
      return {
        args: ["--json", "import", "yigraf"],
        async verify(isDone) {
          const { added } = await trueup.importYigraf({ dryRun: true }, world.here);
          const links = await world.judgedLinks();
          const statesOf = (number: number) =>
            links.filter(({ to }) => to === `file:rule_${number}.cfg`).map(({ state }) => state);
          const [kept, broken] = numbers.map(statesOf);
          assert(!broken?.includes("clean"), "A drifted link arrived clean.");
          if (!isDone) return;
          assert.deepEqual([added, kept, broken], [[], ["clean"], ["changed"]]);
          world.memories.push(...numbers.map(statementOf));
        },
      };
    };
    const vernier = (): Step => {
      world.remove(".trueup/corpus");
      return {
        args: ["--json", "import", "vernier", VERNIER_RECORDS],
        async verify(isDone) {
          const runs = await wholeCorpus(world);
          for (const { path } of runs) assert(world.read(`${path}/vernier-events.json`), `${path} lacks its events.`);
          if (isDone) assert.equal(runs.length, fs.readdirSync(VERNIER_RECORDS).length);
        },
      };
    };
    return {
      "import docs": docs,
      "import yigraf": yigraf,
      ...(fs.existsSync(VERNIER_RECORDS) && { "import vernier": vernier }),
    };
  },
};
