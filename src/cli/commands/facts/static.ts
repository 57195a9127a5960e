import { type Command, Option } from "commander";
import { action, repeated } from "../../action.ts";

interface ProgramOptions {
  flows?: string[];
  seed?: string;
  sampling?: "default" | "small" | "off";
}

/** Text shows a page. JSON gives every card unless it is told otherwise. */
const CARDS_ON_A_PAGE = 50;

function withProgramOptions(command: Command): Command {
  return command
    .option("--flows <file>", "declared flows and layers, in place of the configured ones (repeatable)", repeated)
    .option("--seed <seed>", "for the seeded runs; by default, 1")
    .addOption(new Option("--sampling <profile>", "how inputs are drawn").choices(["default", "small", "off"]));
}

const numberOf = (text: string | undefined): number | undefined => (text === undefined ? undefined : Number(text));

function programOf(paths: string[], { flows, seed, sampling }: ProgramOptions) {
  return { paths, flows, seed: numberOf(seed), sampling };
}

const report = () => import("../../../report/facts.ts");

interface ExploreOptions extends ProgramOptions {
  agenda?: boolean;
  agendaType?: string[];
  package?: string[];
  limit?: string;
  offset?: string;
  card?: string;
  binding?: string;
  field?: string;
  sampleAll?: boolean;
}

export function addStaticCommands(facts: Command): void {
  withProgramOptions(
    facts
      .command("explore")
      .description("list the facts about a program as cards, or answer a question about it")
      .argument("[paths...]", "files or folders; by default, the whole project")
      .option("--agenda", "the most telling cards first, instead of in source order")
      .option("--agenda-type <kind>", "only cards of this kind (repeatable)", repeated)
      .option("--package <name>", "only cards in this package, file or folder (repeatable)", repeated)
      .option("--limit <n>", `cards on a page; by default ${CARDS_ON_A_PAGE}, and all with --json`)
      .option("--offset <n>", "skip this many cards")
      .option("--card <id>", "one card, with all of its evidence")
      .option("--binding <name>", "which inputs reach this function's result, by what path, and who uses it")
      .option("--field <name>", "who reads this field, such as Order.qty")
      .option("--sample-all", "sample every function, however large the program"),
  ).action(
    action<ExploreOptions>(async ({ args, options, environment }) => {
      const { agenda, agendaType, card, binding, field, sampleAll } = options;
      const result = await (await import("../../../app/facts/explore.ts")).explore.run(
        {
          ...programOf(args, options),
          ...{ card, binding, field, sampleAll },
          agenda: agenda || agendaType !== undefined,
          kinds: agendaType?.flatMap((kinds) => kinds.split(",")),
          packages: options.package,
          limit: numberOf(options.limit) ?? (options.json ? undefined : CARDS_ON_A_PAGE),
          offset: numberOf(options.offset),
        },
        environment,
      );
      return { result, text: async () => (await report()).exploreText(result) };
    }),
  );

  withProgramOptions(
    facts
      .command("verify")
      .alias("verify-claims")
      .description("judge claims about a program; exit 1 if one is refuted")
      .argument("<claims>", "a JSON file, or - for standard input")
      .argument("[paths...]", "files or folders; by default, the whole project")
      .option("--strict", "exit 1 on a claim that is not provable, too"),
  ).action(
    action<ProgramOptions & { strict?: boolean }>(async ({ args: [claims = "", ...paths], options, environment }) => {
      const { verify } = await import("../../../app/facts/verify.ts");
      const result = await verify.run({ ...programOf(paths, options), claims, strict: options.strict }, environment);
      return { result, ok: result.ok, text: async () => (await report()).verifyText(result) };
    }),
  );

  withProgramOptions(
    facts
      .command("diff")
      .alias("fact-diff")
      .description("the facts that a change introduced and removed, and the code that depends on them")
      .argument("[paths...]", "with --since: files or folders; by default, the whole project")
      .option("--since <ref>", "compare the working tree with this commit")
      .option("--before <paths...>", "the earlier version")
      .option("--after <paths...>", "the later version"),
  ).action(
    action<ProgramOptions & { since?: string; before?: string[]; after?: string[] }>(
      async ({ args, options, environment }) => {
        const { since, before, after } = options;
        const { diff } = await import("../../../app/facts/diff.ts");
        const result = await diff.run({ ...programOf(args, options), since, before, after }, environment);
        return { result, text: async () => (await report()).diffText(result) };
      },
    ),
  );
}
