import { posix, resolve } from "node:path";
import { sorted } from "../../model/order.ts";
import { type FolderEntries, WatchedDisk } from "../../system/watched-disk.ts";
import { compilerPath } from "../facts/typescript/source-paths.ts";

/** A disk that holds the playground's files and nothing else, so that no import can reach a real one. */
export class TypedDisk extends WatchedDisk {
  readonly root = compilerPath(resolve("/playground"));
  private readonly files: Map<string, string>;

  constructor(files: readonly { name: string; text: string }[]) {
    super();
    this.files = new Map(files.map(({ name, text }) => [posix.join(this.root, name), text]));
  }

  override read(path: string): string | undefined {
    return this.files.get(compilerPath(path));
  }

  override isFile(path: string): boolean {
    return this.read(path) !== undefined;
  }

  override isFolder(path: string): boolean {
    return compilerPath(path).replace(/\/$/, "") === this.root;
  }

  override list(folder: string): FolderEntries {
    const files = this.isFolder(folder) ? [...this.files.keys()].map((path) => posix.basename(path)) : [];
    return { files: sorted(files), folders: [] };
  }

  override realPath(path: string): string {
    return compilerPath(path);
  }
}
