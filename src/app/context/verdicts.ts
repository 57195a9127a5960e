import type { GoverningLink } from "../../graph/belief-set.ts";
import type { Belief } from "../../graph/beliefs.ts";
import { findSymbol } from "../../graph/code/code-base.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import type { Session } from "../session.ts";

/** Judges only the links that an answer needs, and each of them once. */
export class Verdicts {
  private readonly links: readonly GoverningLink[];
  private readonly known = new Map<GoverningLink, Verdict>();

  constructor(private readonly session: Session) {
    this.links = session.beliefs.governingLinks();
  }

  of(beliefs: { has(belief: Belief): boolean }): Promise<Verdict[]> {
    return this.where(({ belief }) => beliefs.has(belief));
  }

  /** The links into these files, and those whose code is missing, since it may have moved into one. */
  into(paths: ReadonlySet<string | undefined>): Promise<Verdict[]> {
    const { index } = this.session;
    return this.where(({ link }) => {
      const place = parseCodeLocator(link.to) as CodeLocator;
      if (paths.has(place.path)) return true;
      return place.kind === "sym" ? !findSymbol(index, place.path, place.name) : !index.project.has(place.path);
    });
  }

  private async where(isWanted: (link: GoverningLink) => boolean): Promise<Verdict[]> {
    const wanted = this.links.filter(isWanted);
    for (const link of wanted) if (!this.known.has(link)) this.known.set(link, await this.session.judge.judge(link));
    return wanted.flatMap((link) => this.known.get(link) ?? []);
  }
}
