import type { GcResult } from "../app/memory/gc.ts";
import type { RecalledMemory, RecallResult } from "../app/memory/recall.ts";
import type { RememberResult } from "../app/memory/remember.ts";
import type { Maturity } from "../graph/memory/maturity.ts";
import { command, counted, excerpt } from "../model/wording.ts";
import { capped, indented, lines } from "./layout.ts";

const MAX_PROSE = 300;
const MAX_MENTION = 100;
const MAX_LINKS = 5;
const QUIET_STATES = ["clean", "renamed", "proposed", "retired"];

export function rememberText({ id, file, created, about, supersedes, similar, warnings }: RememberResult): string {
  return lines(
    `${created ? "Remembered" : "Already remembered as"} ${id} in ${file}`,
    about.length > 0 && `It is about ${capped(about, MAX_LINKS).join(", ")}`,
    supersedes.length > 0 && `It supersedes ${supersedes.join(", ")}`,
    similar.flatMap((other) => [
      other.via
        ? `Near-duplicate of ${other.via}, which was superseded by ${other.id}: ${excerpt(other.statement, MAX_MENTION)}`
        : `Near-duplicate of ${other.id}: ${excerpt(other.statement, MAX_MENTION)}`,
      `  To supersede ${other.id}: ${other.fix}`,
    ]),
    warnings.map((warning) => `warning: ${warning}`),
  );
}

export function maturityText(standing: Maturity): string {
  return standing.maturity === "unknown" ? `maturity unknown: ${standing.reason}` : standing.maturity;
}

export function recallText({ notice, memories, omitted }: RecallResult): string {
  const reasons = new Set(memories.flatMap((memory) => (memory.maturity === "unknown" ? [memory.reason] : [])));
  return lines(
    notice,
    memories.length === 0 ? "No memory matches." : memories.map(recalledText),
    omitted > 0 && `… and ${omitted} more (--limit ${memories.length + omitted} lists all)`,
    [...reasons].map((reason) => maturityText({ maturity: "unknown", reason })),
  );
}

function recalledText(memory: RecalledMemory): string {
  const { id, type, statement, why, maturity, supersededBy, via, links, serves } = memory;
  const standing = supersededBy.length > 0 ? `superseded by ${supersededBy.join(", ")}` : maturity;
  const drifted = links.filter(({ state }) => !QUIET_STATES.includes(state));
  // Drifted links come first, so that the cap never hides one behind a clean one.
  const about = [...new Set([...drifted, ...links])].map(
    ({ to, state, now }) => `${now ?? to}${state === "clean" || state === "retired" ? "" : ` (${state})`}`,
  );
  const isCut = [statement, why].some((text) => excerpt(text, MAX_PROSE) !== excerpt(text, Infinity));
  const details = lines(
    why !== "" && `why: ${excerpt(why, MAX_PROSE)}`,
    isCut && `in full: ${command("show", id)}`,
    about.length + serves.length > 0 && `about: ${capped([...about, ...serves], MAX_LINKS).join(", ")}`,
    drifted.length > 0 && `It has drifted, and may no longer hold. See: ${command("drift", id)}`,
    via && `supersedes ${via.id}, which matched`,
  );
  return lines(`${id} [${type}, ${standing}] ${excerpt(statement, MAX_PROSE)}`, details !== "" && indented(details));
}

export function gcText({ applied, archived, kept }: GcResult): string {
  const total = counted(archived.length, "superseded memory", "superseded memories");
  const summary = applied
    ? `Moved ${total} to .trueup/memory/archive/. Nothing was deleted.`
    : `Would move ${total} to .trueup/memory/archive/. To do it: ${command("gc", "--apply")}`;
  return lines(
    capped(
      archived.map(
        (old) => `${old.id} (superseded by ${old.supersededBy.join(", ")}) ${excerpt(old.statement, MAX_MENTION)}`,
      ),
      20,
    ),
    kept.map(({ file, reason }) => `${file} stays, because ${reason}.`),
    archived.length > 0 ? summary : "Nothing to archive.",
  );
}
