// Links every symbol of a real project, reformats it in another style, and counts the links that are not clean.
// npx tsx bench/formatters.ts [zod|rxjs|django|regex-syntax]…
import { CORPORA, type Corpus, checkOut } from "./support/corpora.ts";
import { filesIn, readFile } from "./support/folders.ts";
import { readOptions } from "./support/options.ts";
import { npmProgram, pythonProgram } from "./support/packages.ts";
import { run } from "./support/process.ts";
import { printTable, printTargets, type Row, type Target } from "./support/report.ts";
import { linkAll, linksIn, pathOf, symbolsIn, trueup } from "./support/trueup.ts";

const MAX_DRIFTED_SHARE = 0.005;

interface Trial {
  corpus: Corpus;
  extension: string;
  program(): Promise<string>;
  /** The files follow these arguments. */
  args: string;
}

function prettier(corpus: Corpus, style: string): Trial {
  return {
    corpus,
    extension: ".ts",
    program: () => npmProgram("prettier@3.10.3", "prettier"),
    args: `--write --no-config --no-editorconfig --no-semi --use-tabs --arrow-parens=avoid ${style}`,
  };
}

const TRIALS: Record<string, Trial> = {
  zod: prettier(CORPORA.zod, "--single-quote --print-width=60 --trailing-comma=none"),
  rxjs: prettier(CORPORA.rxjs, "--print-width=50 --trailing-comma=all --quote-props=consistent"),
  django: {
    corpus: CORPORA.django,
    extension: ".py",
    program: () => pythonProgram("ruff==0.17.8", "ruff"),
    args: "format --isolated --no-cache --line-length=60 --config=format.quote-style='single' --config=format.indent-style='tab'",
  },
  "regex-syntax": {
    corpus: CORPORA.regexSyntax,
    extension: ".rs",
    program: async () => "rustfmt",
    args: "--edition=2021 --config=max_width=110,hard_tabs=true,match_block_trailing_comma=true",
  },
};

const { parts } = readOptions(Object.keys(TRIALS), {});
const rows: Row[] = [];
const drifted: Row[] = [];
const targets: Target[] = [];

for (const [part, { corpus, extension, program, args }] of Object.entries(TRIALS)) {
  if (!parts.includes(part)) continue;
  console.error(`Linking and reformatting ${corpus.name}`);
  const root = await checkOut(corpus, [extension]);
  await trueup(root, "init");
  const ids = (await symbolsIn(root)).map(({ id }) => id);
  await linkAll(root, ids);

  const before = new Map([...new Set(ids.map(pathOf))].map((path) => [path, readFile(root, path)]));
  const formatter = await program();
  await run({ cwd: root, argv: [formatter, ...args.split(" "), ...filesIn(root, [extension])] });
  const rewritten = [...before].filter(([path, text]) => readFile(root, path) !== text).length;

  const states = new Map((await linksIn(root)).map(({ to, state }) => [to, state]));
  const notClean = ids.filter((id) => states.get(id) !== "clean");
  const share = notClean.length / ids.length;
  const version = /\d+\.\d+\.\d+/.exec((await run({ argv: [formatter, "--version"] })).stdout)?.[0];
  rows.push({
    project: corpus.name,
    formatter: `${formatter.split("/").at(-1)} ${version}`,
    "files with symbols": before.size,
    rewritten,
    links: ids.length,
    "not clean": notClean.length,
  });
  drifted.push(...notClean.map((id) => ({ project: part, symbol: id, state: states.get(id) ?? "missing" })));
  targets.push(
    {
      target: `${part}: the formatter rewrites most files`,
      measured: `${rewritten} of ${before.size}`,
      met: rewritten > before.size / 2,
    },
    {
      target: `${part}: at most ${MAX_DRIFTED_SHARE * 100}% of links are not clean`,
      measured: `${(share * 100).toFixed(2)}%`,
      met: share <= MAX_DRIFTED_SHARE,
    },
  );
}

printTable("Links after a formatter", rows);
printTable("Links that are not clean", drifted);
printTargets(targets);
