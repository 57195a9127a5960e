import fs from "node:fs";
import { MAX_MB, MB } from "../model/limits.ts";
import { remembered } from "../model/memo.ts";
import { compareText, sorted } from "../model/order.ts";
import { isLink, pathWithin, realPathWithin, repositoryOf } from "./confinement.ts";
import { ifPossible, readChosenText } from "./files.ts";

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

const INSTALLED = /(?:^|[\\/])node_modules[\\/]/;

/** Reads the disk, and remembers what was asked, so that a cache can tell when the answers would differ. */
export class WatchedDisk {
  private readonly texts = new Map<string, string | undefined>();
  private readonly listings = new Map<string, FolderEntries>();
  private readonly kinds = new Map<string, "file" | "folder" | undefined>();
  private readonly realPaths = new Map<string, string>();
  private readonly repository: string | undefined;
  /** Where links in `node_modules` lead, as after `npm link`. */
  private readonly installed = new Set<string>();

  /** If `root` is in a repository, no file outside that is read, other than those of installed packages. */
  constructor(root?: string) {
    this.repository = root === undefined ? undefined : repositoryOf(root);
  }

  /** Undefined for a file that is absent, binary, too large or not ours to read. */
  read(path: string): string | undefined {
    if (!this.isFile(path)) return undefined;
    return remembered(this.texts, path, () =>
      ifPossible(() => (this.mayRead(path) ? readChosenText(path) : undefined)),
    );
  }

  isTooLarge(path: string, limitMB: number = MAX_MB.otherFile): boolean {
    return this.isFile(path) && (ifPossible(() => fs.statSync(path).size) ?? 0) > limitMB * MB;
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

  private mayRead(path: string): boolean {
    if (this.repository === undefined) return true;
    const inside = pathWithin(this.repository, path);
    if (INSTALLED.test(inside ?? path) || realPathWithin(this.repository, path) !== undefined) return true;
    return inside === undefined && [...this.installed].some((folder) => pathWithin(folder, path) !== undefined);
  }

  private kindOf(path: string): "file" | "folder" | undefined {
    return remembered(this.kinds, path, () => {
      const stats = path.includes("\0") ? undefined : ifPossible(() => fs.statSync(path, { throwIfNoEntry: false }));
      if (stats?.isFile()) return "file";
      if (!stats?.isDirectory()) return undefined;
      if (INSTALLED.test(path) && isLink(path)) this.installed.add(this.realPath(path));
      return "folder";
    });
  }
}
