import { packageNameIn } from "../../facts/bosatsu/syntax/file.ts";
import type { SourceFile } from "../../facts/bosatsu/workspace.ts";
import { remembered } from "../../model/memo.ts";
import { extensionOf, folderOf, joinPath } from "../../model/paths.ts";
import type { FolderEntries } from "../../system/watched-disk.ts";

/** So that a file in a home folder does not start a search of the whole disk. */
const FOLDER_LIMIT = 2000;

interface Listing {
  folders: string[];
  packages: (SourceFile & { name: string | undefined })[];
}

/** Finds the file of an imported package: under the importer's folder, or else under the nearest one above it. */
export class NearbyPackages {
  private readonly listings = new Map<string, Listing>();

  /** Both take paths from the root. */
  constructor(
    private readonly entriesOf: (folder: string) => FolderEntries,
    private readonly read: (file: string) => string | undefined,
  ) {}

  find(name: string, importer: string): SourceFile | undefined {
    const visited = new Set<string>();
    for (const top of searchedFrom(importer)) {
      for (let level = [top]; level.length > 0 && visited.size < FOLDER_LIMIT; ) {
        const folders = level.filter((folder) => !visited.has(folder)).slice(0, FOLDER_LIMIT - visited.size);
        for (const folder of folders) visited.add(folder);
        const listings = folders.map((folder) => this.list(folder));
        const found = listings.flatMap((listing) => listing.packages).filter((each) => each.name === name);
        // Guessing between two that are equally near could give facts about the wrong code.
        if (found.length > 0) return found.length === 1 ? found[0] : undefined;
        level = listings.flatMap((listing) => listing.folders);
      }
    }
    return undefined;
  }

  private list(folder: string): Listing {
    return remembered(this.listings, folder, () => {
      const { files, folders } = this.entriesOf(folder);
      const paths = (names: string[]): string[] =>
        names.filter((name) => !name.startsWith(".") && name !== "node_modules").map((name) => joinPath(folder, name));
      const packages = paths(files).flatMap((file) => {
        const text = extensionOf(file) === ".bosatsu" ? this.read(file) : undefined;
        return text === undefined ? [] : [{ file, text, name: packageNameIn(text, file) }];
      });
      return { folders: paths(folders), packages };
    });
  }
}

/** The importer's folder and those above it, up to the root. Outside the root, up to where the two paths part. */
function searchedFrom(importer: string): string[] {
  const folders = [folderOf(importer)];
  for (let folder = folderOf(importer); folder !== "" && !folder.endsWith(".."); ) {
    folder = folderOf(folder);
    if (!folder.endsWith("..")) folders.push(folder);
  }
  return folders;
}
