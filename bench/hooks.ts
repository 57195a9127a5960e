// Times the edit hook and the statusline on Django, beside a bare Node start and yigraf.
// npx tsx bench/hooks.ts [--repeats 15]
import { join } from "node:path";
import { CORPORA, checkOut } from "./support/corpora.ts";
import { readFile, writeFile } from "./support/folders.ts";
import { installYigraf, trueupIndexer } from "./support/indexers.ts";
import { interleave, measure } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { type Command, run, toolCommand } from "./support/process.ts";
import { costColumns, printTable, printTargets, type Target } from "./support/report.ts";

interface Scene {
  name: string;
  /** The edited file, the symbol that is linked in it, and text inside that symbol. Absent for the statusline. */
  edit?: { file: string; symbol?: string; inside: string };
}

const SCENES: Scene[] = [
  { name: "statusline" },
  { name: "ungoverned edit", edit: { file: "django/apps/config.py", inside: "self.label = app_name" } },
  {
    name: "governed edit, 3 KB file",
    edit: { file: "django/utils/crypto.py", symbol: "salted_hmac", inside: "key_salt = force_bytes" },
  },
  {
    name: "governed edit, 17 KB file",
    edit: {
      file: "django/contrib/sessions/backends/base.py",
      symbol: "SessionBase.get_expiry_age",
      inside: "delta = expiry",
    },
  },
  {
    name: "governed edit, 108 KB file",
    edit: { file: "django/db/models/query.py", symbol: "QuerySet.bulk_create", inside: "objs = list(objs)" },
  },
];

const { counts } = readOptions([], { repeats: 15 });
const linked = SCENES.flatMap(({ edit }) => (edit?.symbol ? [`sym:${edit.file}#${edit.symbol}`] : []));
const tools = await Promise.all(
  [trueupIndexer, await installYigraf()].map(async (indexer) => ({ indexer, root: await checkOut(CORPORA.django) })),
);
for (const { indexer, root } of tools) {
  await indexer.reset(root);
  const steps = [
    ["build"],
    ["intent", "rule", "-s", "It holds."],
    ["plan", "work", ...(indexer === trueupIndexer ? [] : ["-t", "Work"]), "--task", "Do it"],
  ];
  const links = ["int:rule", ...linked].map((to) => ["link", "task:work/1", to]);
  for (const args of [...steps, ...links, ["build"]]) await run(indexer.command(root, ...args));
}

/** Makes the edit, and gives the call that the host would then make. */
function callFor({ indexer, root }: (typeof tools)[number], { edit }: Scene, round: number): Command {
  if (!edit) return { ...indexer.command(root, "statusline"), input: JSON.stringify({ cwd: root }) };
  const source = readFile(root, edit.file);
  if (!source.includes(edit.inside)) throw new Error(`${edit.file} does not hold ${edit.inside}.`);
  writeFile(root, edit.file, source.replace(edit.inside, `round_${round} = ${edit.inside}`));
  const payload = {
    session_id: `${edit.file} ${round}`,
    cwd: root,
    hook_event_name: "PostToolUse",
    tool_name: "Edit",
    tool_input: { file_path: join(root, edit.file) },
  };
  const args = indexer === trueupIndexer ? ["claude", "PostToolUse"] : ["post-tool-use"];
  return { ...indexer.command(root, "hook", ...args), input: JSON.stringify(payload) };
}

const targets: Target[] = [];
for (const scene of SCENES) {
  for (const tool of tools) {
    // Also the warm-up. A hook that failed in silence would look fast.
    const { stdout } = await run(callFor(tool, scene, counts.repeats));
    const shouldSpeak = !scene.edit || scene.edit.symbol !== undefined;
    if (shouldSpeak !== (stdout.trim() !== ""))
      throw new Error(`${tool.indexer.name} answered "${stdout}" to: ${scene.name}`);
  }
  const subjects = [undefined, ...tools];
  const results = await interleave(subjects, counts.repeats, (tool, round) =>
    measure(tool ? callFor(tool, scene, round) : toolCommand(".", [process.execPath, "-e", ""])),
  );
  printTable(
    scene.name,
    results.map((result) => ({ tool: result.subject?.indexer.name ?? "node -e ''", ...costColumns(result) })),
  );
  const [node = 0, ours = 0, theirs = 0] = results.map(({ wallMs }) => wallMs.median);
  targets.push(
    {
      target: `${scene.name}: at most 3 times a bare Node start`,
      measured: (ours / node).toFixed(2),
      met: ours <= 3 * node,
    },
    { target: `${scene.name}: at most 0.25 of yigraf`, measured: (ours / theirs).toFixed(2), met: ours <= theirs / 4 },
  );
}
printTargets(targets);
