import { github } from "./github.ts";
import { html } from "./html.ts";
import { junit } from "./junit.ts";
import { markdown } from "./markdown.ts";
import type { Report } from "./report.ts";
import { sarif } from "./sarif.ts";

const RENDERERS = { sarif, junit, markdown, github, html };

/** The formats besides text and JSON. */
export type CiFormat = keyof typeof RENDERERS;

/** Without a final line end. */
export function render(format: CiFormat, report: Report): string {
  return RENDERERS[format](report);
}
