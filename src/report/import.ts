import type { ImportResult } from "../app/import/run.ts";
import type { VernierImportResult } from "../app/import/vernier.ts";
import { pathOfSource } from "../graph/import/draft.ts";
import { groupBy } from "../model/order.ts";
import { counted } from "../model/wording.ts";
import { lines, printable, section } from "./layout.ts";

const NOUNS = [
  ["intent", "intents"],
  ["plan", "plans"],
  ["task", "tasks"],
  ["memory", "memories"],
] as const;
const STATES = ["clean", "renamed", "changed", "gone", "proposed"] as const;

export function importText(result: ImportResult): string {
  const { from, dryRun, added, updated, unchanged, links, notes } = result;
  const tally = STATES.map((state) => [links.filter((link) => link.state === state).length, state] as const);
  const isFailing = ({ state }: { state: string }): boolean => state === "changed" || state === "gone";
  const proposals = links.filter(({ state }) => state === "proposed");
  const described = ({ from: belief, to, state, now, remark }: ImportResult["links"][number]): string =>
    `${state} ${belief} -> ${to}${now ? ` (now ${now})` : ""}${remark ? `  ${remark}` : ""}`;
  const sources = [...groupBy(added, ({ source }) => pathOfSource(source))].map(
    ([path, items]) => `${path}: ${counts(items)}`,
  );
  return printable(
    lines(
      result.createdWorkspace && !dryRun && "Created .trueup",
      headline(result),
      from === "docs" && section("From", sources, 10),
      section(
        dryRun ? "Would update" : "Updated",
        updated.map(({ id, source }) => `${id} from ${source}`),
        10,
      ),
      unchanged > 0 && `${counted(unchanged, "belief was", "beliefs were")} imported before.`,
      links.length > 0 &&
        `Links: ${tally
          .filter(([count]) => count > 0)
          .map((pair) => pair.join(" "))
          .join(", ")}.`,
      section("To look at", links.filter(isFailing).map(described)),
      section(
        "Not as written",
        links.filter((link) => !isFailing(link) && (link.remark || link.now)).map(described),
        10,
      ),
      from === "docs" &&
        section(
          "Proposed",
          proposals.map((link) => `${link.from} -> ${link.to}`),
          10,
        ),
      section(
        "Notes",
        notes.map(({ source, message }) => `${source}: ${message}`),
      ),
      dryRun
        ? "Nothing was written."
        : [
            ...(links.some(isFailing)
              ? ["`trueup check` fails until these are confirmed or unlinked. See: trueup drift"]
              : []),
            ...(proposals.length > 0
              ? [
                  "A proposed link gates nothing. `trueup list` shows each beside its belief. Accept one with: trueup confirm FROM TO, or all with: trueup confirm --all --proposed",
                ]
              : []),
          ],
    ),
  );
}

export function vernierImportText({
  dryRun,
  createdWorkspace,
  added,
  unchanged,
  settings,
  notes,
}: VernierImportResult): string {
  return lines(
    createdWorkspace && !dryRun && "Created .trueup",
    added.length === 0 && "No new run to import.",
    section(
      `${dryRun ? "Would import" : "Imported"} ${counted(added.length, "run")}`,
      added.map(({ run_id, scenario, source }) => `${scenario ?? run_id} from ${source}`),
    ),
    unchanged > 0 && `${counted(unchanged, "run was", "runs were")} imported before.`,
    settings.length > 0 && `${dryRun ? "Would set" : "Set"} ${settings.join(", ")} in .trueup/config.yaml.`,
    section(
      "Notes",
      notes.map(({ source, message }) => `${source}: ${message}`),
    ),
    dryRun
      ? "Nothing was written."
      : added.length > 0 &&
          "`trueup check` starts each scenario's command: review them with `trueup agent list`. Then class the tools with: trueup agent init",
  );
}

function counts(items: ImportResult["added"]): string {
  return NOUNS.flatMap(([kind, plural]) => {
    const count = items.filter((item) => item.kind === kind).length;
    return count > 0 ? counted(count, kind, plural) : [];
  }).join(", ");
}

function headline({ from, dryRun, added, updated, unchanged }: ImportResult): string {
  if (added.length > 0) return `${dryRun ? "Would import" : "Imported"} ${counts(added)}.`;
  if (updated.length > 0)
    return `${counted(updated.length, "belief was", "beliefs were")} reworded at the source. Accepted links to them need confirming.`;
  if (from === "yigraf" || unchanged > 0) return "Nothing new to import.";
  return "Nothing to import from ADRs, AGENTS.md, CLAUDE.md, or OpenSpec, spec-kit and Kiro specs.";
}
