import { openBosatsu, requireResolved } from "../../../src/app/facts/bosatsu.ts";
import { readFlowFiles } from "../../../src/app/facts/flows.ts";
import { lowerTypeScript, openTypeScript } from "../../../src/app/facts/typescript.ts";
import { lowerBosatsu } from "../../../src/facts/bosatsu/lower/program.ts";
import { type FlowOptions, flowSites } from "../../../src/facts/flows/sites.ts";
import type { Site } from "../../../src/facts/site.ts";
import { Repo } from "../../support/repo.ts";

const STATE = { read: ["db.get"], write: ["db.put"] };

/** The sites of `flows.yaml`, which is among the files. */
export function sitesOf(files: Record<string, string>, options?: FlowOptions): Site[] {
  const root = new Repo().write(files).cwd;
  const ending = (extension: string) => Object.keys(files).filter((file) => file.endsWith(extension));
  const typescript = ending(".ts");
  const packages = [
    ...lowerBosatsu(requireResolved(openBosatsu({ root, bosatsu: ending(".bosatsu") }))).packages,
    ...(typescript.length > 0 ? lowerTypeScript(openTypeScript({ root, typescript }, { state: STATE })).packages : []),
  ];
  return flowSites({ packages }, readFlowFiles(root, ["flows.yaml"]), options);
}

/** By mutation or package: "instance", "unknown", or what each divergence says. */
export function verdictsOf(files: Record<string, string>): Record<string, string> {
  const verdicts: Record<string, string> = {};
  for (const { kind, subject, standing, summary } of sitesOf(files)) {
    if (kind !== "flow-divergence") continue;
    const name = subject.binding ?? subject.package;
    const said = { holds: summary.slice(name.length + 1, -1), fails: "instance", unknown: "unknown" }[standing];
    verdicts[name] = verdicts[name] ? `${verdicts[name]}; ${said}` : said;
  }
  return verdicts;
}
