import { remembered } from "../model/memo.ts";
import { REACHES } from "./cards/kinds.ts";
import type { PackageFacts, Site } from "./site.ts";

export type PackageOutline = Pick<PackageFacts, "name" | "file" | "language" | "blindSpots">;

/** What is known statically about a program. A package's sites are read only when they are asked for. */
export class FactBase {
  private readonly outlines: Map<string, PackageOutline>;
  private readonly details = new Map<string, PackageFacts>();

  /** `cards` are the sites that hold. */
  constructor(
    readonly packages: readonly PackageOutline[],
    readonly cards: readonly Site[],
    private readonly read: (name: string) => PackageFacts,
  ) {
    this.outlines = new Map(packages.map((outline) => [outline.name, outline]));
  }

  static of(packages: readonly PackageFacts[]): FactBase {
    const byName = new Map(packages.map((facts) => [facts.name, facts]));
    return new FactBase(
      packages.map(({ name, file, language, blindSpots }) => ({ name, file, language, blindSpots })),
      packages.flatMap(({ sites }) => sites.filter((site) => site.standing === "holds" && site.kind !== REACHES.kind)),
      (name) => byName.get(name) as PackageFacts,
    );
  }

  outline(name: string): PackageOutline | undefined {
    return this.outlines.get(name);
  }

  /** `name` must be one of `packages`. */
  in(name: string): PackageFacts {
    return remembered(this.details, name, () => this.read(name));
  }

  all(): PackageFacts[] {
    return this.packages.map(({ name }) => this.in(name));
  }
}
