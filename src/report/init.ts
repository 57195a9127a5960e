import type { InitResult } from "../app/init.ts";
import { indented, lines } from "./layout.ts";

function ciText({ file, written, include, codeowners }: NonNullable<InitResult["ci"]>): string {
  return lines(
    written ? `Wrote ${file}.` : `${file} is up to date.`,
    include !== undefined && ["Add to .gitlab-ci.yml:", indented(include)],
    `An agent can turn the gate green by editing its beliefs. To have a person approve that, add to ${codeowners.file}:`,
    indented(lines(codeowners.lines)),
    "To require a reason for each such edit, set check.requireReason in .trueup/config.yaml.",
  );
}

export function initText({ workspace, created, ci }: InitResult): string {
  const isNew = created.length > 0;
  return lines(
    isNew ? `Created ${workspace}. Commit it with your code.` : `${workspace} exists already.`,
    ci && ciText(ci),
    isNew && 'Next: trueup intent SLUG -s "what must stay true"',
  );
}
