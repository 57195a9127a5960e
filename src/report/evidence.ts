import type { EvidenceListing } from "../app/evidence/edit.ts";
import { command } from "../model/wording.ts";
import { lines, section } from "./layout.ts";

export function evidenceText({ id, file, evidence, sufficient }: EvidenceListing): string {
  if (evidence.length === 0)
    return `${id} has no evidence. Add some with: ${command("evidence", id)} --command TEXT, --claim ID, --spec FILE or --scenario NAME`;
  return lines(
    section(`Evidence of ${id}, in ${file}`, evidence, 40),
    sufficient
      ? "It is sufficient: when the code drifts and all of it holds, `check` passes."
      : "When the code drifts, `check` runs it. A confirmation is still needed, unless it is --sufficient.",
  );
}
