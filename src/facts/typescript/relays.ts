import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { folderOf, joinPath } from "../../model/paths.ts";
import type { Relay } from "../form.ts";
import type { World } from "./context.ts";
import { type Dealings, dealingsOf, type Extent, type Handover } from "./handovers.ts";
import type { Module } from "./modules.ts";

/** A part of a package that some file takes, and how it gets there. */
interface Request {
  target: string;
  path: string[];
  extent: Extent;
  isCertain: boolean;
  through: Relay["through"];
}

interface Barrel extends Dealings {
  module: Module;
  /** By the first key of their place. */
  placed: Map<string | undefined, Handover[]>;
  /** For each name that was asked for, the handovers of whole modules that have it, or may. */
  sources: Map<string, Sources>;
}

interface Sources {
  known: Handover[];
  open: Handover[];
}

/** A cycle that adds a key at each turn would never end. */
const LONGEST_PATH = 12;
const RUNS_CODE = /\bfunction\b|=>|\)\s*\{|\bexports\.[\w.]+\(/;

/** Follows every name that a file imports through the files that only pass it on. `unread` files were not analysed. */
export function recordRelays(world: World, unread: ReadonlySet<Module>): void {
  const barrels = new Barrels(world, unread);
  for (const module of world.modules.all) barrels.record(module);
}

class Barrels {
  private readonly byName = new Map<string, Barrel>();
  private readonly offered = new Map<string, { names: Set<string>; isOpen: boolean }>();

  constructor(
    world: World,
    private readonly unread: ReadonlySet<Module>,
  ) {
    for (const module of world.modules.all) {
      const dealings = unread.has(module) ? unreadDealings(module) : dealingsOf(world, module);
      const placed = groupBy(dealings.handovers, ({ at }): string | undefined => at[0]);
      this.byName.set(module.file.path, { ...dealings, module, placed, sources: new Map() });
    }
  }

  record({ output, file, isEsModule, assignsExports }: Module): void {
    const { takings, handovers, used } = this.byName.get(file.path) as Barrel;
    const relays = new Map<string, Relay>();
    for (const { target, path, line, extent } of takings) {
      const queue: Request[] = [{ target, path, extent, isCertain: true, through: [] }];
      const seen = new Set<string>();
      for (const request of queue) {
        const barrel = this.byName.get(request.target);
        if (!barrel) continue;
        if (isComputed(barrel, request) && barrel.module.output !== output)
          for (const { prefix } of barrel.module.output.computedImports ?? []) {
            output.computedImports ??= [];
            if (!output.computedImports.some((each) => each.prefix === prefix))
              output.computedImports.push({ prefix, line });
          }
        for (const next of this.onward(barrel, request)) {
          const key = [next.target, next.isCertain, ...next.path].join("\0");
          if (seen.has(key)) continue;
          seen.add(key);
          queue.push({ ...next, path: next.path.slice(0, LONGEST_PATH) });
          const { isCertain, through } = next;
          const relay = { target: next.target, name: next.path[0] ?? "*", line, through, isCertain };
          remembered(relays, [relay.target, relay.name, isCertain].join("\0"), () => relay);
        }
      }
    }
    output.relays = [...relays.values()];
    // CommonJS code can use its own exports through `exports` or `this`.
    if ((!isEsModule || assignsExports) && RUNS_CODE.test(file.source.text)) return;
    output.onlyPassesOn = [...new Set(handovers.map(({ target }) => target))].filter((target) => !used.has(target));
  }

  /** Where the barrel gets what is asked of it. */
  private onward(barrel: Barrel, { path: asked, extent, isCertain, through }: Request): Request[] {
    const { module, placed, names, handovers } = barrel;
    const step = (from: Handover, rest: string[], isSure: boolean, wanted = extent): Request => ({
      target: this.fromRoot(from.target, module),
      path: [...from.path, ...rest],
      extent: wanted,
      isCertain: isCertain && isSure,
      through: [...through, { package: module.file.path, file: module.file.path, line: from.line }],
    });
    if (this.unread.has(module)) return handovers.map((each) => step(each, [], false, "any"));
    // The default import of a CommonJS file is all of its exports.
    const path =
      asked[0] === "default" && !module.isEsModule && !this.offers(module.file.path).names.has("default")
        ? asked.slice(1)
        : asked;
    const [name] = path;
    if (name === undefined)
      return handovers.flatMap((each) => {
        if (each.at.length === 0 && !each.spread) return step(each, [], true);
        return extent === "named" || each.spread === "possible" ? [] : step(each, [], extent === "every");
      });

    const named = (placed.get(name) ?? []).flatMap((each) => {
      const rest = path.slice(each.at.length);
      if (!each.at.every((key, index) => path[index] === key)) {
        // An object of modules is as good as a namespace.
        const isAround = each.path.length === 0 && path.every((key, index) => each.at[index] === key);
        return isAround && extent !== "named" ? step(each, [], extent === "every") : [];
      }
      if (!each.spread || rest[0] === undefined) return step(each, rest, true);
      const has = this.has(each, rest[0]);
      return has === false ? [] : step(each, rest, has === true);
    });
    const isOwn = names.has(name) || placed.has(name);
    if (module.isEsModule && !module.assignsExports && (isOwn || name === "default")) return named;
    const { known, open } = remembered(barrel.sources, name, () => this.sourcesOf(barrel, name));
    // In CommonJS, whichever is assigned last wins.
    if (isOwn)
      return [...named, ...known.filter(({ spread }) => spread === "certain").map((each) => step(each, path, false))];
    if (known.length > 0) return known.map((each) => step(each, path, each.spread !== "possible"));
    return open.map((each) => step(each, path, !each.spread || (module.isEsModule && open.length === 1)));
  }

  /** A file that is not code is named by its specifier, which means another file to the barrel's importers. */
  private fromRoot(target: string, { file }: Module): string {
    return this.byName.has(target) || !/^\.\.?\//.test(target) ? target : joinPath(folderOf(file.path), target);
  }

  private sourcesOf({ placed }: Barrel, name: string): Sources {
    const wholes = placed.get(undefined) ?? [];
    return {
      known: wholes.filter((each) => this.has(each, name)),
      open: wholes.filter((each) => each.spread !== "possible" && this.has(each, name) === undefined),
    };
  }

  /** Undefined if that is not known. */
  private has({ target, path }: Handover, name: string): boolean | undefined {
    if (path.length > 0) return undefined;
    const { names, isOpen } = this.offers(target);
    return names.has(name) || (isOpen ? undefined : false);
  }

  /** A package's names, with those of its `export *`s. It is open if it may have more. */
  private offers(start: string): { names: Set<string>; isOpen: boolean } {
    return remembered(this.offered, start, () => {
      const offered = { names: new Set<string>(), isOpen: false };
      const reached = new Set([start]);
      for (const target of reached) {
        const barrel = this.byName.get(target);
        offered.isOpen ||= !barrel?.module.isEsModule || barrel.module.assignsExports || this.unread.has(barrel.module);
        for (const name of barrel?.names ?? []) offered.names.add(name);
        for (const { at, target: next, path, spread } of barrel?.handovers ?? []) {
          if (at[0] !== undefined) offered.names.add(at[0]);
          else if (path.length === 0 && spread !== "possible") reached.add(next);
        }
      }
      return offered;
    });
  }
}

/** A file that was not analysed may pass on anything that it imports. */
function unreadDealings({ output }: Module): Dealings {
  const handovers = output.imports.map(({ target, line }) => ({ target, path: [], at: [], line }));
  return { takings: [], handovers, names: new Set(), used: new Set(handovers.map(({ target }) => target)) };
}

/** A CommonJS index can load its exports by computed names. */
function isComputed({ module, names }: Barrel, { path: [name], extent }: Request): boolean {
  return !module.isEsModule && (name === undefined ? extent !== "named" : !names.has(name));
}
