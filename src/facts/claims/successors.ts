import { remembered } from "../../model/memo.ts";
import { compareText, groupBy } from "../../model/order.ts";
import type { PackageFacts, Subject } from "../site.ts";
import { withFullNames } from "./names.ts";
import { missingFrom, type Packages } from "./scope.ts";

/** The program at one time. */
export interface Version {
  known: Packages;
  /** Undefined if there is no such file. */
  text(file: string): string | undefined;
}

/** `now` is there only if nothing else could be meant. */
export interface Whereabouts<Found> {
  now?: Found;
  candidates: string[];
}

interface Definition {
  key: "binding" | "struct";
  package: string;
  name: string;
  shape: string;
  params: string[];
}

/** The share of their lines that two files need in common. The first is git's bar for a rename. */
const SAME_FILE = 0.5;
const SIMILAR_FILE = 0.25;
const SPACE_OR_FOLDERS = /\s|(?<=["'])\.\.?\/(?:[^"']*\/)?/g;
const IMPORT_LINE = /^(?:import|from|package)\b|^\} from\b/;

/** The first key of a subject, other than `target`, that names nothing. */
export function lostKey(given: Subject, known: Packages): "package" | "binding" | "struct" | "param" | undefined {
  const packages = known.within(given.package).map((name) => known.facts.in(name));
  if (packages.length === 0) return "package";
  const { binding, struct, param, callee } = withFullNames({ ...given, kind: "" }, known);
  const lacks = (keys: Partial<Subject>): boolean => !!missingFrom(packages, { package: given.package, ...keys });
  if (lacks({ binding })) return "binding";
  if (lacks({ struct })) return "struct";
  return lacks({ binding, callee, param }) ? "param" : undefined;
}

/** Finds what became of an earlier version's names. It follows only what went whole to one new place. */
export class Successors {
  private readonly lines = new Map<PackageFacts, Set<string>>();
  private readonly files = new Map<string, Whereabouts<PackageFacts>>();
  private readonly added: PackageFacts[];
  private readonly gone: PackageFacts[];
  private readonly appearedByName: Map<string, Definition[]>;
  private readonly appearedByShape: Map<string, Definition[]>;
  private readonly vanished: Definition[];

  constructor(
    readonly before: Version,
    private readonly after: Version,
  ) {
    const only = ({ known }: Version, other: Version): PackageFacts[] =>
      known.facts.all().filter(({ name }) => !other.known.facts.outline(name));
    this.added = only(after, before);
    this.gone = only(before, after);
    const appeared = definitionsOnlyIn(after, before);
    this.appearedByName = groupBy(appeared, ({ name }) => name);
    this.appearedByShape = groupBy(appeared, ({ shape }) => shape);
    this.vanished = definitionsOnlyIn(before, after);
  }

  /** Of a subject that the earlier version has. */
  subject(given: Subject): Whereabouts<Subject> {
    const { known } = this.after;
    const scope = known.within(given.package).length > 0 ? undefined : this.scope(given.package);
    const home = scope ? scope.now : given.package;
    if (home !== undefined && !lostKey({ ...given, package: home }, known))
      return { now: { ...given, package: home }, candidates: [] };

    const full = withFullNames({ ...given, kind: "" }, this.before.known);
    const key = full.struct === undefined ? "binding" : "struct";
    const owners = this.before.known.within(given.package).map((name) => this.before.known.facts.in(name));
    const [old, namesake] = owners.flatMap(definitionsOf).filter((each) => each.key === key && each.name === full[key]);
    if (!old || namesake) return { candidates: scope?.candidates ?? [] };
    const heirs = this.heirsOf(old);
    const [heir] = heirs;
    const candidates = heirs.map((each) =>
      (scope && !scope.now) || each.name === old.name ? each.package : each.name,
    );
    if (!heir || heirs.length > 1 || this.hasRival(old, heir))
      return { candidates: [...candidates, ...(scope?.now ? [] : (scope?.candidates ?? []))] };

    const isInScope = home !== undefined && known.within(home).includes(heir.package);
    const now = { ...given, package: isInScope ? home : heir.package };
    if (heir.name !== old.name) now[key] = heir.name;
    // The code is the same, so a parameter is known by its position.
    if (given.param !== undefined && given.callee === undefined && heir.params.length === old.params.length)
      now.param = heir.params[old.params.indexOf(given.param)] ?? given.param;
    return lostKey(now, known) ? { candidates } : { now, candidates };
  }

  /** Of a package, a folder or a prefix that the earlier version has. */
  scope(typed: string): Whereabouts<string> {
    const { known } = this.before;
    const one = known.one(typed);
    if (one !== undefined) {
      const kept = this.after.known.facts.outline(one);
      const { now, candidates } = this.file(known.facts.in(one));
      // A Bosatsu package that was named by its file.
      return kept ? { now: kept.file, candidates: [] } : { now: now?.name, candidates };
    }
    const prefix = known.prefixOf(typed) ?? "";
    const folders = known.within(typed).map((name) => {
      const old = known.facts.in(name);
      const by = old.name.normalize().startsWith(`${prefix}/`) ? "name" : "file";
      const rest = old[by].normalize().slice(prefix.length);
      const now = this.after.known.facts.outline(name) ?? this.file(old).now ?? this.twinEndingIn(old, rest);
      return now?.[by].normalize().endsWith(rest) ? now[by].normalize().slice(0, -rest.length) : undefined;
    });
    const candidates = [...new Set(folders.filter((folder) => folder !== undefined))];
    const [folder] = candidates;
    // A folder that was there already holds other code too.
    const isWhole = folder && folders.every((each) => each === folder) && known.within(folder).length === 0;
    return { now: isWhole ? folder + (/[\\/][*\\/]*$/.exec(typed)?.[0] ?? "") : undefined, candidates };
  }

  private file(old: PackageFacts): Whereabouts<PackageFacts> {
    return remembered(this.files, old.name, () => {
      const definitions = definitionsOf(old);
      const heirs = new Map(definitions.map((mine) => [mine, this.alike(mine)]));
      const all = [...heirs.values()].flat();
      const holders = new Set(all.map((each) => each.package));
      const scored = this.added
        .filter(({ name }) => holders.has(name) || definitions.length === 0)
        .map((now) => ({ now, likeness: this.likeness(old, now) }))
        .filter(({ likeness }) => definitions.length > 0 || likeness >= SIMILAR_FILE)
        .sort((a, b) => b.likeness - a.likeness || compareText(a.now.name, b.now.name));
      const candidates = [...new Set([...scored.map(({ now }) => now.name), ...holders])];
      const isIntactIn = ({ name }: PackageFacts): boolean =>
        heirs.size > 0 &&
        [...heirs].every(([mine, theirs]) =>
          theirs.some((each) => each.package === name && each.name === mine.name && each.shape === mine.shape),
        );
      const [only, other] = scored.filter(({ now, likeness }) => likeness > SAME_FILE || isIntactIn(now));
      const isStillThere = old.language === "typescript" && this.after.text(old.file) !== undefined;
      if (!only || other || isStillThere) return { candidates };
      const isSplit = [...heirs.values()].some(
        (theirs) => theirs.length > 0 && !theirs.some((each) => each.package === only.now.name),
      );
      const isContested = this.gone.some((each) => each !== old && this.likeness(each, only.now) >= only.likeness);
      return { now: isSplit || isContested ? undefined : only.now, candidates };
    });
  }

  /** The new definitions that have its name or its code. */
  private alike({ key, name, shape }: Definition): Definition[] {
    const found = [...(this.appearedByName.get(name) ?? []), ...(this.appearedByShape.get(shape) ?? [])];
    return found.filter((each) => each.key === key);
  }

  /** In a folder that moved, files that are alike are told apart by their paths. */
  private twinEndingIn(old: PackageFacts, rest: string): PackageFacts | undefined {
    const [only, other] = this.added.filter(
      (now) => now.name.normalize().endsWith(rest) && this.likeness(old, now) === 1,
    );
    return other ? undefined : only;
  }

  /** The same code, under its name in another package or under a new name in its own. */
  private heirsOf(old: Definition): Definition[] {
    const { facts } = this.after.known;
    const home = facts.outline(old.package)?.name ?? this.file(this.before.known.facts.in(old.package)).now?.name;
    const isSame = ({ key, shape }: Definition): boolean => key === old.key && shape === old.shape && shape !== "";
    const here = home === undefined ? [] : definitionsOf(facts.in(home));
    const kept = here.filter(({ key, name }) => key === old.key && name === old.name);
    if (kept.length > 0) return kept.filter(isSame);
    const formerNames = definitionsOf(this.before.known.facts.in(old.package)).map(({ name }) => name);
    const owner = ownerOf(old.name);
    const isOwnerGone = owner !== "" && !here.some(({ name }) => name === owner);
    const isRenamed = ({ name }: Definition): boolean =>
      !formerNames.includes(name) && (ownerOf(name) === owner || isOwnerGone);
    return (this.appearedByShape.get(old.shape) ?? []).filter(
      (now) => isSame(now) && (now.package === home ? isRenamed(now) : now.name === old.name),
    );
  }

  /** Whether the heir could as well be other code that vanished. */
  private hasRival(old: Definition, heir: Definition): boolean {
    if (heir.package === old.package && heir.name === old.name) return false;
    return this.vanished.some(
      (each) =>
        each.shape === old.shape &&
        (each.package !== old.package || each.name !== old.name) &&
        this.heirsOf(each).some((now) => now.package === heir.package && now.name === heir.name),
    );
  }

  /** The share of their lines that two files have in common. Imports are left out, since a move changes them. */
  private likeness(old: PackageFacts, now: PackageFacts): number {
    const [mine, theirs] = [this.linesOf(old, this.before), this.linesOf(now, this.after)];
    let common = 0;
    for (const line of mine) if (theirs.has(line)) common++;
    return common / Math.max(mine.size, theirs.size, 1);
  }

  private linesOf(facts: PackageFacts, { text }: Version): Set<string> {
    return remembered(this.lines, facts, () => {
      const lines = (text(facts.file) ?? "").split("\n").map((line) => line.trim());
      const own = lines.filter((line) => /[\p{L}\p{N}]/u.test(line) && !IMPORT_LINE.test(line));
      return new Set(own.map((line) => line.replace(SPACE_OR_FOLDERS, "")));
    });
  }
}

function definitionsOf({ name: inPackage, bindings, structs }: PackageFacts): Definition[] {
  return [
    ...bindings.map(({ name, shape, params }) => ({
      key: "binding" as const,
      package: inPackage,
      name,
      shape,
      params,
    })),
    ...structs.map(({ name, fields }) => {
      return { key: "struct" as const, package: inPackage, name, shape: fields.toSorted().join(), params: [] };
    }),
  ];
}

function definitionsOnlyIn(version: Version, other: Version): Definition[] {
  const all = ({ known }: Version): Definition[] => known.facts.all().flatMap(definitionsOf);
  const idOf = (each: Definition): string => [each.key, each.package, each.name].join("\n");
  const shared = new Set(all(other).map(idOf));
  return all(version).filter((each) => !shared.has(idOf(each)));
}

const ownerOf = (name: string): string => name.slice(0, Math.max(name.lastIndexOf("."), 0));
