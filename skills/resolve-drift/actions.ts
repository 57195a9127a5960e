// Each gives the reason that it was not done, or undefined if it was.
import type { Context, Finding } from "trueup/skill";
import type { Resolution } from "./tasks.ts";

/** Spells any text in characters that neither sh nor cmd.exe reads. edit.mjs undoes it. */
function word(text: string): string {
  const hex = (character: string): string => `@${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[^\w ./:,-]/g, hex).replaceAll(" ", "+");
}

function edit(ctx: Context, id: "confirm" | "supersede", ...words: string[]): string | undefined {
  const command = ["node", "edit.mjs", id, ...words.map(word)].join(" ");
  const { exit_code, stdout, stderr } = ctx.runCommand(id, command, { repeatable: id === "confirm" });
  return exit_code === 0 ? undefined : `trueup refused to ${id}: ${`${stdout}${stderr}`.trim()}`;
}

export function confirm(ctx: Context, { belief, to }: Finding, { reason, now }: Resolution): string | undefined {
  if (belief === undefined || typeof to !== "string") return "Only a link that has drifted can be confirmed.";
  return edit(ctx, "confirm", belief, to, reason, ...(now === undefined ? [] : [now]));
}

export function supersede(ctx: Context, finding: Finding, { reason, statement }: Resolution): string | undefined {
  const { belief = "", governing } = finding;
  if (!/^(?:int|mem):/.test(belief)) return "Only an intent or a decision can be superseded.";
  if (statement === undefined) return 'To supersede it, give the new "statement".';
  const question = `Replace ${belief}?\nIt says: ${governing}\nIt would say: ${statement}\nBecause: ${reason}\nThe new one takes over its links, as the code is now, but not its evidence.`;
  if (ctx.askUser("approve", question, ["yes", "no"]) !== "yes") return `The person wants to keep ${belief}.`;
  return edit(ctx, "supersede", belief, statement, reason);
}
