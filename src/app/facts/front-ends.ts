import { lowerBosatsu } from "../../facts/bosatsu/lower/program.ts";
import { SampledBosatsu } from "../../facts/bosatsu/sampling/sampled.ts";
import { examine } from "../../facts/examine.ts";
import { FactBase } from "../../facts/fact-base.ts";
import { flowSites } from "../../facts/flows/sites.ts";
import type { Program } from "../../facts/form.ts";
import type { Site } from "../../facts/site.ts";
import { groupBy } from "../../model/order.ts";
import type { DiskInputs } from "../../system/watched-disk.ts";
import { openBosatsu, requireResolved } from "./bosatsu.ts";
import { readFlowFiles } from "./flows.ts";
import type { SampledProgram } from "./sample.ts";
import { sampledTypeScript } from "./sample-typescript.ts";
import type { Target } from "./target.ts";
import { lowerTypeScript, type OpenedTypeScript, openTypeScript } from "./typescript.ts";

/** A program's code, parsed in each of its languages. */
export class FrontEnds {
  private readonly bosatsu: ReturnType<typeof openBosatsu> | undefined;
  private readonly typescript: OpenedTypeScript | undefined;
  private languages: SampledProgram["languages"] | undefined;

  constructor(private readonly target: Target) {
    const { sources, state, disk } = target;
    this.bosatsu = sources.bosatsu.length > 0 ? openBosatsu(sources, disk) : undefined;
    if (this.bosatsu) requireResolved(this.bosatsu);
    this.typescript = sources.typescript.length > 0 ? openTypeScript(sources, { state }, disk) : undefined;
  }

  examine(): { facts: FactBase; inputs: DiskInputs[] } {
    const { bosatsu, typescript, target } = this;
    const flows = readFlowFiles(target.sources.root, target.flows, target.disk);
    const programs = [bosatsu && lowerBosatsu(bosatsu), typescript && lowerTypeScript(typescript)].filter(
      (each) => each !== undefined,
    );
    const packages = programs.flatMap((program) => examine(program));
    const whole: Program = { packages: programs.flatMap((program) => program.packages) };
    const declared: Site[] =
      flows.length > 0 ? flowSites(whole, flows, { partial: target.isPartial, earlier: target.isEarlier }) : [];
    const byPackage = groupBy(declared, ({ subject }) => subject.package);
    const ofFlows = { read: target.flows, listed: [], present: [], absent: [] };
    return {
      facts: FactBase.of(
        packages.map((each) => ({ ...each, sites: [...each.sites, ...(byPackage.get(each.name) ?? [])] })),
      ),
      inputs: [ofFlows, bosatsu?.inputs(), typescript?.inputs()].filter((each) => each !== undefined),
    };
  }

  sampled(): SampledProgram["languages"] {
    this.languages ??= {
      bosatsu: this.bosatsu && new SampledBosatsu(this.bosatsu),
      typescript: this.typescript && sampledTypeScript(this.typescript),
    };
    return this.languages;
  }

  close(): void {
    for (const language of Object.values(this.languages ?? {})) language?.close();
  }
}
