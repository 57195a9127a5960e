import { parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { findSymbol } from "../code/code-base.ts";
import type { Anchor, UsedPrint } from "./anchor.ts";
import type { Evidence } from "./evidence.ts";
import type { Place } from "./twins.ts";

/** A symbol as it once was. */
export interface PastSymbol extends Place, UsedPrint {}

export function pastSymbol(id: string, { hash, shape, isType, isGuess }: UsedPrint): PastSymbol | undefined {
  const locator = parseCodeLocator(id);
  return locator?.kind === "sym" ? { path: locator.path, name: locator.name, hash, shape, isType, isGuess } : undefined;
}

export function pastUses(anchor: Anchor): PastSymbol[] {
  return Object.entries(anchor.uses).flatMap(([id, print]) => pastSymbol(id, print) ?? []);
}

/** A rename that nobody has saved yet is in the working tree or in one of the file's last few commits. */
const RECENT_VERSIONS = 3;

/** Symbols that are known to have existed, and no longer do. Any of them may have been renamed. */
export class Vanished {
  private byShape: Map<string, PastSymbol[]> | undefined;
  private readonly byFile = new Map<string, Promise<PastSymbol[]>>();

  /** `anchored` lists every symbol that some anchor knows. */
  constructor(
    private readonly evidence: Evidence,
    private readonly anchored: () => PastSymbol[],
  ) {}

  has({ path, name }: Place): boolean {
    return findSymbol(this.evidence.code, path, name) === undefined;
  }

  knownToAnchors(shape: string): PastSymbol[] {
    this.byShape ??= groupBy(
      this.anchored().filter((past) => this.has(past)),
      (past) => past.shape,
    );
    return this.byShape.get(shape) ?? [];
  }

  /** Those that git shows in a file, each as it last was. */
  committedIn(path: string): Promise<PastSymbol[]> {
    return remembered(this.byFile, path, async () => {
      const found = new Map<string, PastSymbol>();
      let versions = 0;
      for (const { text } of this.evidence.committedVersions(path)) {
        for (const { name, hash, shape } of (await this.evidence.parse(path, text))?.facts.symbols ?? []) {
          if (!found.has(name) && this.has({ path, name })) found.set(name, { path, name, hash, shape });
        }
        if (++versions === RECENT_VERSIONS) break;
      }
      return [...found.values()];
    });
  }
}
