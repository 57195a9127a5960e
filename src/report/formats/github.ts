import type { Location } from "../../model/finding.ts";
import { printable } from "../layout.ts";
import { levelOf, pathOf, type Report, reviewText, wholeText } from "./report.ts";

const COMMANDS = { error: "error", warning: "warning", note: "notice" };
/** The runner cuts a message at 4,096 characters. Some are left for what `data` and the masking of secrets add. */
const MESSAGE_CHARACTERS = 4000;

/** A line break would let the text start a workflow command of its own. So would the older `##[name]` form, anywhere. */
function data(text: string): string {
  return printable(text).replace(/[%\n]/g, encodeURIComponent).replaceAll("##[", "##\u200b[");
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}

/** Workflow commands, which GitHub Actions shows as annotations on the changed lines. */
export function github({ result, summary }: Report): string {
  const annotation = (command: string, location: Location, title: string, text: string): string =>
    `::${command} file=${property(pathOf(result, location))},line=${location.line},title=${property(title)}::${data(text)}`;
  return [
    ...result.findings.map((finding) =>
      annotation(
        COMMANDS[levelOf(finding)],
        finding.location,
        `trueup ${finding.rule} (${finding.severity})`,
        wholeText(finding, MESSAGE_CHARACTERS),
      ),
    ),
    ...(result.review ?? []).map((item) =>
      annotation("notice", item.location, `trueup review (${item.kind})`, reviewText(item)),
    ),
    ...summary.map((line) => `trueup: ${data(line)}`),
  ].join("\n");
}
