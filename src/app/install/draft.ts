import fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute } from "node:path";
import { exactText } from "../../hosts/formats/exact-text.ts";
import { unparsable } from "../../hosts/formats/refusal.ts";
import { MAX_MB } from "../../model/limits.ts";
import { remembered } from "../../model/memo.ts";
import { confinedPath } from "../../store/workspace/layout.ts";
import { moveFile, writeTogether } from "../../system/atomic-write.ts";
import { readFound } from "../../system/bounded-read.ts";
import { pathWithin } from "../../system/confinement.ts";
import { ifPossible, ifPresent } from "../../system/files.ts";
import { isUserLevel, resolvePlace } from "./machine.ts";
import type { Originals } from "./originals.ts";

export interface FileChange {
  file: string;
  action: "create" | "update" | "delete";
}

/** One file, as it is on disk and as it will be. */
export interface DraftFile {
  /** As it is shown to the user. */
  readonly name: string;
  readonly path: string;
  readonly before: string | undefined;
  /** Undefined where there is to be no file. */
  text: string | undefined;
  isProgram?: boolean;
  encode(text: string): Buffer;
}

/** Every change is made here first, so that a file which is refused leaves all the others untouched. */
export class Draft {
  private readonly files = new Map<string, DraftFile>();
  private readonly moves: { from: string; to: string; replaces: boolean }[] = [];

  constructor(
    readonly root: string,
    readonly originals: Originals,
  ) {}

  /** A place in the repository may not lead out of it. The user's own files may be links, as dotfiles often are. */
  file(place: string): DraftFile {
    const given = resolvePlace(this.root, place);
    const path =
      isUserLevel(place) || isAbsolute(place)
        ? (ifPresent(() => fs.realpathSync.native(given)) ?? given)
        : confinedPath(this.root, place);
    return remembered(this.files, path, () => {
      const name = this.nameOf(given);
      const stats = ifPresent(() => fs.lstatSync(path));
      if (stats && !stats.isFile())
        throw unparsable(name, undefined, stats.isSymbolicLink() ? "This link leads nowhere." : "This is not a file.");
      const { text, encode } = exactText(stats ? readFound(path, MAX_MB.otherFile, name) : Buffer.alloc(0));
      return { name, path, before: stats && text, text: stats && text, encode };
    });
  }

  /** Renames a file or link, whatever it holds, and puts a script with this text in its place. */
  moveAside(from: string, to: string, text: string): void {
    this.moves.push({ from, to, replaces: false });
    const file = { name: this.nameOf(from), path: from, before: "", text, isProgram: true };
    this.files.set(from, { ...file, encode: (script) => Buffer.from(script) });
  }

  moveBack(from: string, to: string): void {
    this.moves.push({ from, to, replaces: true });
  }

  nameOf(path: string): string {
    const inHome = pathWithin(homedir(), path);
    return pathWithin(this.root, path) ?? (inHome === undefined ? path : `~/${inHome}`);
  }

  changes(): FileChange[] {
    return [
      ...this.moves.flatMap(({ from, to, replaces }): FileChange[] =>
        replaces
          ? [
              { file: this.nameOf(to), action: "update" },
              { file: this.nameOf(from), action: "delete" },
            ]
          : [{ file: this.nameOf(to), action: "create" }],
      ),
      ...this.changed().map(({ name, before, text }): FileChange => {
        if (text === undefined) return { file: name, action: "delete" };
        return { file: name, action: before === undefined ? "create" : "update" };
      }),
    ];
  }

  /** Throws what `commit` would throw halfway. */
  requireWritable(): void {
    for (const { name, path } of this.changed()) {
      const folder = nearestExisting(dirname(path));
      if (!fs.statSync(folder).isDirectory())
        throw unparsable(name, undefined, `${this.nameOf(folder)} is not a folder.`);
      for (const existing of [folder, path].filter((each) => fs.existsSync(each)))
        fs.accessSync(existing, fs.constants.W_OK);
    }
  }

  commit(): void {
    const changed = this.changed();
    for (const { path } of changed) {
      const folder = nearestExisting(dirname(path));
      if (fs.readdirSync(folder).length === 0) this.originals.noteEmptyFolder(this.nameOf(folder));
    }
    this.originals.save();
    // A script that is moved aside gets its stand-in next, and git is told to ignore a personal file before it exists.
    const urgency = ({ path, isProgram }: DraftFile): number => (isProgram ? 2 : Number(basename(path) === "exclude"));
    const ordered = changed.toSorted((a, b) => urgency(b) - urgency(a));
    const writes = ordered.flatMap(({ path, text, isProgram, encode }) =>
      text === undefined ? [] : [{ path, content: encode(text), mode: isProgram ? 0o755 : undefined }],
    );
    writeTogether(writes, () => {
      for (const { path, text } of ordered.toReversed()) if (text === undefined) fs.rmSync(path);
      for (const { from, to } of this.moves) moveFile(from, to);
    });
    for (const { path, text } of changed) if (text === undefined) this.removeEmptyFolders(dirname(path));
  }

  private changed(): DraftFile[] {
    return [...this.files.values()].filter(({ before, text, isProgram }) => before !== text || isProgram);
  }

  private removeEmptyFolders(folder: string): void {
    if ([this.root, homedir()].includes(folder) || this.originals.wasEmptyFolder(this.nameOf(folder))) return;
    // It fails on a folder that holds anything.
    ifPossible(() => fs.rmdirSync(folder));
    if (!fs.existsSync(folder)) this.removeEmptyFolders(dirname(folder));
  }
}

function nearestExisting(path: string): string {
  return fs.existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
