import type { Host } from "../../hosts/host.ts";
import type { Diagnosis } from "./doctor.ts";
import { inspect, openProject, type PartWiring, wiringsOf } from "./host-wiring.ts";
import { obstacleTo } from "./launcher.ts";
import { isDetected, isUserLevel } from "./machine.ts";

/** Nothing for a host that is neither wired nor in use. */
export function hostHealth(host: Host, root: string): Diagnosis[] {
  const parts = wiringsOf(host, openProject(root)).map((wiring) => ({ ...wiring, ...inspect(wiring) }));
  const { name } = host;
  const fix = `trueup install --host ${name}`;
  const isWired = parts.some(({ kind, state }) => kind !== "guide" && state !== "absent");
  // A file is parsed only if it names trueup, so one that does not parse was wired once.
  const unreadable = parts.flatMap(({ error }) =>
    error && (isWired || error.code === "invalid-host-file") ? error : [],
  );
  if (!isWired && unreadable.length === 0)
    return isDetected(host, root) ? [{ name, status: "note", message: "Detected, but not wired.", fix }] : [];

  const obstacles = parts.flatMap(({ commands }) => commands.flatMap((command) => obstacleTo(command, root) ?? []));
  const missing = parts.filter(
    ({ kind, state, error }) => !error && kind !== "statusline" && (state === "absent" || state === "partial"),
  );
  const findings: Diagnosis[] = [
    ...[...new Set(unreadable.map(({ message }) => message))].map(
      (message): Diagnosis => ({ name, status: "problem", message, fix: `Correct that file, then run: ${fix}` }),
    ),
    ...[...new Set(obstacles)].map(
      (obstacle): Diagnosis => ({ name, status: "problem", message: `It cannot start trueup: ${obstacle}.`, fix }),
    ),
    ...missing.map(
      (part): Diagnosis => ({
        name,
        status: isOptional(part) ? "note" : "problem",
        message: `${part.state === "partial" ? "Incomplete" : "Missing"}: ${part.label}${part.places[0] ? ` in ${part.places[0]}` : ""}.`,
        fix,
      }),
    ),
  ];
  if (findings.some(({ status }) => status === "problem")) return findings;
  const wired = parts
    .filter(({ state }) => state !== "absent")
    .map(({ label, state }) => (state === "custom" ? `${label} (your own)` : label));
  return [{ name, status: "ok", message: wired.join(", ") }, ...findings];
}

/** Nothing breaks without the guide, and a plain `install` leaves the user's own files alone. */
function isOptional({ kind, places }: PartWiring): boolean {
  return kind === "guide" || places.some(isUserLevel);
}
