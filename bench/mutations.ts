// Changes one token inside a linked symbol of real code, many times over, and expects the link to fail each time.
// npx tsx bench/mutations.ts [LANGUAGE]… [--each 64] [--seed 1]
import { chooseMutations } from "./mutations/choose.ts";
import { judgeMutations, type Verdict } from "./mutations/judge.ts";
import { LANGUAGES } from "./mutations/languages.ts";
import { TOKEN_KINDS } from "./mutations/lexer.ts";
import { checkOut } from "./support/corpora.ts";
import { readOptions } from "./support/options.ts";
import { Random } from "./support/random.ts";
import { formatNumber, printTable, printTargets, type Row } from "./support/report.ts";
import { trueup } from "./support/trueup.ts";

const { parts, counts } = readOptions(Object.keys(LANGUAGES), { each: 64, seed: 1 });
const rows: Row[] = [];
const all: Verdict[] = [];

function tally(verdicts: readonly Verdict[]): Row {
  const count = (test: (verdict: Verdict) => boolean): number => verdicts.filter(test).length;
  return {
    symbols: new Set(verdicts.map(({ symbol }) => symbol)).size,
    ...Object.fromEntries(TOKEN_KINDS.map((kind) => [`${kind}s`, count((verdict) => verdict.kind === kind)])),
    mutations: verdicts.length,
    "broke the syntax": count(({ breaksSyntax }) => breaksSyntax),
    survived: count(({ fails }) => !fails),
  };
}

for (const [language, { corpus, extension, dialect }] of Object.entries(LANGUAGES)) {
  if (!parts.includes(language)) continue;
  console.error(`Mutating ${language} in ${corpus.name}`);
  const root = await checkOut(corpus, [extension]);
  await trueup(root, "init");
  const mutations = await chooseMutations(root, dialect, counts.each, new Random(`${counts.seed} ${language}`));
  const verdicts = await judgeMutations(root, mutations);
  rows.push({ language, project: corpus.name, ...tally(verdicts) });
  all.push(...verdicts);
}

const survivors = all.filter(({ fails }) => !fails);
const wanted = parts.length * counts.each;
printTable(`One-token mutations, seed ${counts.seed}`, [...rows, { language: "all", project: "", ...tally(all) }]);
printTable(
  "Survivors",
  survivors.map(({ symbol, line, state, before, after }) => ({
    symbol,
    line,
    state,
    before: `\`\` ${before} \`\``,
    after: `\`\` ${after} \`\``,
  })),
);
printTargets([
  {
    target: `${formatNumber(wanted)} mutations, ${counts.each} in each language`,
    measured: all.length,
    met: all.length === wanted,
  },
  { target: "no link survives a mutation", measured: survivors.length, met: survivors.length === 0 },
]);
