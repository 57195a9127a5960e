import type { StatuslineResult } from "../app/statusline.ts";
import { counted, excerpt } from "../model/wording.ts";

const GAUGE_CELLS = 5;

function stateText({ freshness, symbols = 0, intents = 0, tasks, drift = 0, error = "" }: StatuslineResult): string[] {
  if (freshness === "no-workspace") return ["no workspace"];
  if (freshness === "error") return [`error: ${excerpt(error, 100)}`];
  const beliefs = [counted(intents, "intent"), counted(tasks?.open ?? 0, "open task")];
  if (freshness === "not-indexed") return [...beliefs, "not indexed (trueup build)"];
  return [counted(symbols, "symbol"), ...beliefs, drift === 0 ? "no drift" : `${drift} drifted`, freshness];
}

export function statuslineText(result: StatuslineResult): string {
  const { context, update } = result;
  const gauge =
    context === undefined
      ? []
      : [`ctx ${"▰".repeat(Math.round((context * GAUGE_CELLS) / 100)).padEnd(GAUGE_CELLS, "▱")} ${context}%`];
  return `trueup ${[...stateText(result), ...gauge, ...(update ? [`↑ ${update}`] : [])].join(" · ")}`;
}
