import type { FieldUse } from "../analysis/fields/fields.ts";
import type { Struct } from "../form.ts";
import type { Site } from "../site.ts";
import { fieldName, fieldSite, undecided } from "./dead-field.ts";
import type { Finding } from "./sites.ts";

export function boundaryFields(uses: FieldUse[]): Site[] {
  const readHere = new Set(uses.filter(({ reads }) => reads.length > 0).map(({ struct }) => struct));
  return uses.map((use) => fieldSite(use, "boundary-field", judge(use, readHere)));
}

function judge(use: FieldUse, readHere: Set<Struct>): Finding {
  const { reads, sent, perhapsRead, perhapsSent } = use;
  if (reads[0])
    return { standing: "fails", summary: `${fieldName(use)} is ${reads[0].note}.`, trail: reads.slice(0, 2) };
  const doubt = perhapsRead ?? (sent ? undefined : perhapsSent);
  if (doubt) return undecided(use, doubt);
  if (!sent) {
    const trail = [{ file: use.package.file, line: use.field.line, note: "declared here" }];
    return { standing: "fails", summary: `${fieldName(use)} crosses no boundary.`, trail };
  }
  // A struct of which nothing is read here is plainly made for the client.
  const interest = readHere.has(use.struct) ? 66 : 34;
  return {
    standing: "holds",
    summary: `No code here reads ${fieldName(use)}, but it is ${sent.note}.`,
    trail: [sent],
    interest,
  };
}
