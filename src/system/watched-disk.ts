import fs from "node:fs";
import { compareText, remembered, sorted } from "../model/order.ts";
import { ifPossible, readText } from "./files.ts";

/** Everything on disk that an answer depends on. The paths are absolute. */
export interface DiskInputs {
  /** Files whose content mattered. */
  read: string[];
  /** Folders whose list of entries mattered. */
  listed: string[];
  /** Paths of which it mattered only that they exist. */
  present: string[];
  /** Paths of which it mattered that they do not. */
  absent: string[];
}

export interface FolderEntries {
  files: string[];
  folders: string[];
}

/** Reads the disk, and remembers what was asked, so that a cache can tell when the answers would differ. */
export class WatchedDisk {
  private readonly texts = new Map<string, string | undefined>();
  private readonly listings = new Map<string, FolderEntries>();
  private readonly kinds = new Map<string, "file" | "folder" | undefined>();
  private readonly realPaths = new Map<string, string>();

  /** Undefined for a file that is absent, binary or not ours to read. */
  read(path: string): string | undefined {
    if (!this.isFile(path)) return undefined;
    return remembered(this.texts, path, () => ifPossible(() => readText(path)));
  }

  isFile(path: string): boolean {
    return this.kindOf(path) === "file";
  }

  isFolder(path: string): boolean {
    return this.kindOf(path) === "folder";
  }

  /** Links to folders are left out, since they can form a cycle. */
  list(folder: string): FolderEntries {
    return remembered(this.listings, folder, () => {
      const entries = ifPossible(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
      const names = (kept: fs.Dirent[]): string[] => kept.map(({ name }) => name).sort(compareText);
      const isFile = (entry: fs.Dirent): boolean =>
        entry.isFile() || (entry.isSymbolicLink() && this.isFile(`${folder}/${entry.name}`));
      return { files: names(entries.filter(isFile)), folders: names(entries.filter((entry) => entry.isDirectory())) };
    });
  }

  realPath(path: string): string {
    return remembered(this.realPaths, path, () =>
      (ifPossible(() => fs.realpathSync.native(path)) ?? path).replaceAll("\\", "/"),
    );
  }

  inputs(): DiskInputs {
    const probed = [...this.kinds.keys()].filter((path) => !this.texts.has(path) && !this.listings.has(path));
    return {
      read: sorted(this.texts.keys()),
      listed: sorted(this.listings.keys()),
      present: sorted(probed.filter((path) => this.kinds.get(path))),
      absent: sorted(probed.filter((path) => !this.kinds.get(path))),
    };
  }

  private kindOf(path: string): "file" | "folder" | undefined {
    return remembered(this.kinds, path, () => {
      const stats = path.includes("\0") ? undefined : ifPossible(() => fs.statSync(path, { throwIfNoEntry: false }));
      if (stats?.isFile()) return "file";
      return stats?.isDirectory() ? "folder" : undefined;
    });
  }
}
