import fs from "node:fs";
import * as z from "zod/mini";
import { confinedPath, localPath, WORKSPACE } from "../../store/workspace/layout.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { readText } from "../../system/files.ts";

const blank = z.string().check(z.regex(/^\s*$/));
/** By JSON path, the white space in each empty object or list. `WHOLE_FILE` holds that of an empty file. */
const blanks = z.record(z.string(), blank);
const stored = z.object({
  version: z.literal(1),
  madeWorkspace: z.boolean(),
  emptyFolders: z.array(z.string()),
  files: z.record(z.string(), blanks),
});

export type Blanks = z.output<typeof blanks>;
export const WHOLE_FILE = "file";

/**
 * `uninstall` knows trueup's entries by their content, and removes what they leave empty. This record holds the one
 * thing that content cannot show: what was there, empty, before. It never holds a setting, which may be a secret.
 */
export class Originals {
  private readonly record: z.output<typeof stored>;

  constructor(private readonly root: string) {
    try {
      this.record = stored.parse(JSON.parse(readText(this.path()) ?? ""));
    } catch {
      this.record = { version: 1, madeWorkspace: false, emptyFolders: [], files: {} };
    }
  }

  get madeWorkspace(): boolean {
    return this.record.madeWorkspace;
  }

  noteNewWorkspace(): void {
    this.record.madeWorkspace = true;
  }

  /** Undefined for a file that was wired in another clone, or before the record was deleted. */
  blanksOf(file: string): Blanks | undefined {
    return this.record.files[file];
  }

  noteBlanks(file: string, found: Blanks): void {
    this.record.files[file] = found;
  }

  wasEmptyFolder(folder: string): boolean {
    return this.record.emptyFolders.includes(folder);
  }

  noteEmptyFolder(folder: string): void {
    if (!this.wasEmptyFolder(folder)) this.record.emptyFolders.push(folder);
  }

  save(): void {
    if (fs.existsSync(confinedPath(this.root, WORKSPACE))) writeAtomically(this.path(), JSON.stringify(this.record));
  }

  private path(): string {
    return localPath(this.root, "install.json");
  }
}
