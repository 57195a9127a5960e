// A project with one function a file, so that a link's path identifies it through any rename.
import { commitAll } from "../support/corpora.ts";
import { scratchFolder, writeFile } from "../support/folders.ts";

export class Unit {
  readonly path: string;
  private renames = 0;
  private edits = 0;

  constructor(
    private readonly root: string,
    private readonly number: number,
  ) {
    this.path = `unit_${number}.py`;
    this.write();
  }

  get id(): string {
    return `sym:${this.path}#${this.name}`;
  }

  edit(): void {
    this.edits++;
    this.write();
  }

  rename(): void {
    this.renames++;
    this.write();
  }

  private get name(): string {
    return `scale_${this.number}_${this.renames}`;
  }

  private write(): void {
    const body = `    total = sum(values) * ${this.number}\n    return total + ${this.edits}\n`;
    writeFile(this.root, this.path, `def ${this.name}(values):\n${body}`);
  }
}

export async function createProject(size: number): Promise<{ root: string; units: Unit[] }> {
  const root = scratchFolder();
  const units = Array.from({ length: size }, (_, number) => new Unit(root, number));
  await commitAll(root);
  return { root, units };
}
