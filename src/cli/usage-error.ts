import type { Command, CommanderError } from "commander";
import { SEE_HELP } from "../app/operation.ts";
import { TrueupError } from "../model/errors.ts";
import { resembled } from "../model/nearest.ts";
import { commandsFrom, follow, pathOf } from "./command-tree.ts";
import { commandLine } from "./quick-call.ts";

/** What people who come from other tools type, where spelling gives no clue. */
const MEANT: Record<string, string> = {
  version: "--version",
  index: "build",
  sync: "build",
  search: "context",
  query: "context",
  callers: "impact",
  reaffirm: "confirm",
  lint: "check",
  ls: "list",
  serve: "ui",
};

function usage(message: string, advice: string | undefined, command: Command): TrueupError {
  const see = ["See: trueup", pathOf(command), "--help"];
  return new TrueupError({ code: "usage", message, hint: [advice, ...see].filter(Boolean).join(" ") });
}

/** Also looks in the other groups, for `trueup explore` or `trueup agent check`. */
export function unknownCommand(group: Command, [typed = ""]: readonly string[]): TrueupError {
  let program = group;
  while (program.parent) program = program.parent;
  const all = commandsFrom(program).slice(1);
  const named = (name: string | undefined, among: readonly Command[]): string[] =>
    among.filter((each) => [each.name(), ...each.aliases()].some((own) => own === name)).map(pathOf);
  const alike = (among: readonly Command[]): string[] =>
    named(
      resembled(
        typed,
        among.flatMap((each) => [each.name(), ...each.aliases()]),
      ),
      among,
    );
  const meant = [
    named(typed, all),
    group === program && Object.hasOwn(MEANT, typed) ? [MEANT[typed]] : [],
    alike(group.commands),
    group.commands.filter((each) => typed.length > 1 && each.name().startsWith(typed)).map(pathOf),
    alike(all),
  ].find((paths) => paths.length > 0);
  return usage(`Unknown command '${typed}'.`, meant && `Did you mean ${meant.join(" or ")}?`, group);
}

/** The arguments that are neither flags nor the value of `-C`, up to any `--`. */
function wordsIn(args: readonly string[]): string[] {
  return commandLine(args.includes("--") ? args.slice(0, args.indexOf("--")) : args).words;
}

/** Checked before parsing, since Commander answers `trueup chek --help` with the program's help and exit 0. */
export function refuseUnknownCommand(program: Command, args: readonly string[]): void {
  const { command, rest } = follow(program, wordsIn(args));
  const [typed] = rest;
  if (typed === undefined || typed === "help" || command.commands.length === 0) return;
  // After a flag that is not known, the word may be its value, and the flag is the mistake.
  if (!/^-(?!-json$)/.test(args[args.indexOf(typed) - 1] ?? "")) throw unknownCommand(command, rest);
}

function adviceFor(error: CommanderError, command: Command): string | undefined {
  const [problem = "", suggestion] = error.message.split("\n");
  if (suggestion) return suggestion.slice(1, -1);
  if (error.code === "commander.excessArguments") {
    const valued = command.options.filter((option) => option.required).map((option) => option.flags);
    return valued.length > 0 ? `Each value needs its own flag: ${valued.join("; ")}.` : undefined;
  }
  const [, typed, choices] = /'([^']*)' is invalid.* Allowed choices are (.*)\.$/.exec(problem) ?? [];
  const meant = typed && choices && resembled(typed, choices.split(", "));
  return meant ? `Did you mean ${meant}?` : undefined;
}

export function usageError(error: CommanderError, args: readonly string[], program: Command): TrueupError {
  const { command } = follow(program, wordsIn(args));
  if (error.code === "commander.help") return usage("A command is missing.", undefined, command);
  const [problem = ""] = error.message.replace(/^error: /, "").split("\n");
  const message = `${problem.charAt(0).toUpperCase()}${problem.slice(1).replace(/\.?$/, ".")}`;
  return usage(message, adviceFor(error, command), command);
}

/** An operation names its input by the library's keys. Here they are flags, and the command has a help of its own. */
export function inTermsOfFlags(error: unknown, args: readonly string[], program: Command): unknown {
  if (!(error instanceof TrueupError) || error.code !== "invalid-input") return error;
  const { command } = follow(program, wordsIn(args));
  const flagFor = (key: string): string | undefined =>
    command.options.find((option) => option.attributeName() === key)?.long;
  const message = error.message.replace(
    /`(\w+)(?:\.\d+)?`(?= must | is not valid)/g,
    (all, key) => flagFor(key) ?? all,
  );
  const { hint } = error.hint === SEE_HELP ? usage(message, undefined, command) : error;
  return new TrueupError({ code: error.code, message, hint });
}
