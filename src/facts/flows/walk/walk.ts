import type { Location } from "../../../model/finding.ts";
import { remembered } from "../../../model/memo.ts";
import type { Expr, Package } from "../../form.ts";
import type { Catalog } from "../catalog.ts";
import type { Path } from "./path.ts";
import type { Contents, Frame, Origin, Value } from "./values.ts";
import type { Watcher } from "./watcher.ts";

/** Nodes visited, and their like in copying. About a second. */
const STEP_LIMIT = 1_000_000;

export class OutOfSteps extends Error {}

/** What all the paths of one mutation share. */
export class Walk {
  readonly catalog: Catalog;
  readonly watcher: Watcher;
  /** The calls that are under way, outermost first. */
  readonly frames: Frame[] = [];
  /** How many `try` blocks are under way. Outside them, a path that throws is of no interest. */
  catching = 0;
  /** Counts the writes to state, and the guards asked, on all paths. */
  events = 0;
  private readonly start: Package;
  private readonly ids = new Map<string | object | undefined, string>();
  private count = 0;
  private steps = 0;

  constructor(catalog: Catalog, watcher: Watcher, start: Package) {
    this.catalog = catalog;
    this.watcher = watcher;
    this.start = start;
  }

  get frame(): Frame | undefined {
    return this.frames.at(-1);
  }

  get package(): Package {
    return (this.frame && this.catalog.packageOf.get(this.frame.fn)) ?? this.start;
  }

  locate({ line }: Pick<Expr, "line">): Location {
    return { file: this.package.file, line };
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > STEP_LIMIT) throw new OutOfSteps();
  }

  fork(path: Path): Path {
    this.spend(path.size / 4);
    return path.fork();
  }

  newId(): string {
    return String(++this.count);
  }

  idOf(description: string): string {
    return remembered(this.ids, description, () => this.newId());
  }

  versionOf(contents: Contents | undefined): string {
    return remembered(this.ids, contents, () => this.newId());
  }

  unknown({ must, may }: Origin): Value & { kind: "opaque" } {
    return { kind: "opaque", id: this.newId(), must, may };
  }

  /** From here on, a departure on this path is not certain. */
  doubt(path: Path, at: Pick<Expr, "line">, note: string): void {
    path.doubt ??= { ...this.locate(at), note };
  }

  /** Anything could have happened here, so the mutation cannot be shown to conform. */
  lose(path: Path, at: Pick<Expr, "line">, note: string): void {
    this.events++;
    this.doubt(path, at, note);
    this.watcher.lose({ ...this.locate(at), note });
  }
}
