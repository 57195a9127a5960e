import type { DoctorResult } from "../app/install/doctor.ts";
import type { FileChange } from "../app/install/draft.ts";
import type { InstallResult } from "../app/install/install.ts";
import type { UninstallResult } from "../app/install/uninstall.ts";
import { counted } from "../model/wording.ts";
import { indented, lines } from "./layout.ts";

function changeLines(changes: readonly FileChange[], dryRun: boolean): string[] {
  const done = { create: "Created", update: "Updated", delete: "Deleted" };
  return changes.map(({ file, action }) => `${dryRun ? `Would ${action}` : done[action]} ${file}`);
}

function withWorkspace(changes: readonly FileChange[], action: FileChange["action"] | false): readonly FileChange[] {
  return action ? [{ file: ".trueup/", action }, ...changes] : changes;
}

export function installText({ dryRun, createdWorkspace, hosts, changes, snippet, notes }: InstallResult): string {
  return lines(
    changeLines(withWorkspace(changes, createdWorkspace && "create"), dryRun),
    hosts.length > 0 && changes.length === 0 && "Already installed; nothing to change.",
    hosts.flatMap((host) => [
      `${host.title}: ${host.parts.join(", ") || "nothing to add"}`,
      ...host.notes.map((note) => indented(note)),
    ]),
    notes,
    snippet && ["For any MCP client, add this to its settings:", JSON.stringify(snippet, undefined, 2)],
  );
}

export function uninstallText({ dryRun, removedWorkspace, changes, notes }: UninstallResult): string {
  const changed = changeLines(withWorkspace(changes, removedWorkspace && "delete"), dryRun);
  return lines(changed.length > 0 ? changed : "Nothing to remove.", notes);
}

export function doctorText({ checks }: DoctorResult): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const problems = checks.filter(({ status }) => status === "problem").length;
  return lines(
    checks.map(({ name, status, message, fix }) => {
      const head = `${status.padEnd("problem".length)}  ${name.padEnd(width)}  `;
      return lines(head + message, fix && indented(`fix: ${fix}`, " ".repeat(head.length)));
    }),
    problems === 0 ? "No problems." : `${counted(problems, "problem")}.`,
  );
}
