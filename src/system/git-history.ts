import { git } from "./git.ts";

/** The commits that lead to HEAD, read so that no clone's own settings or replace refs change an answer. */
export class GitHistory {
  private constructor(
    private readonly folder: string,
    /** Absent before the first commit. */
    private readonly head: string | undefined,
    readonly isShallow: boolean,
  ) {}

  /** Undefined if git is missing or this is no repository. */
  static of(folder: string): GitHistory | undefined {
    const shallow = git(folder, ["rev-parse", "--is-shallow-repository"]);
    if (shallow === undefined) return undefined;
    const head = git(folder, ["rev-parse", "--verify", "--quiet", "HEAD"])?.trim();
    return new GitHistory(folder, head, shallow.trim() === "true");
  }

  /** The files below `path`, `steps` first parents before HEAD. None if the history is shorter. */
  filesBefore(steps: number, path: string): string[] {
    const listing = this.head && this.read(["ls-tree", "-r", "-z", "--name-only", `${this.head}~${steps}`, "--", path]);
    return listing ? listing.split("\0").filter((file) => file !== "") : [];
  }

  /**
   * Each time that a file below `path` appeared, on any merged branch, oldest first. A move counts, and so does the
   * oldest commit of a shallow clone. Undefined if git fails.
   */
  additions(path: string): { file: string; commit: string }[] | undefined {
    if (this.head === undefined) return [];
    // `-c` lists the files that a merge has and none of its parents had.
    const walk = ["--full-history", "--root", "-c", "--no-renames", "--no-follow", "--diff-filter=A", "--reverse"];
    const output = ["--name-only", "-z", "--format=%x00%H", "--no-color", "--encoding=UTF-8"];
    const log = this.read(["log", ...walk, ...output, this.head, "--", path]);
    let commit = "";
    return log?.split("\0").flatMap((field) => {
      const file = field.replace(/^\n/, "");
      if (/^[0-9a-f]{40,64}$/.test(file)) commit = file;
      return file === "" || file === commit ? [] : [{ file, commit }];
    });
  }

  /** How many commits descend from `commit` and lead to HEAD. Undefined if git fails. */
  descendantCount(commit: string): number | undefined {
    const count = this.read(["rev-list", "--ancestry-path", "--count", `${commit}..${this.head}`, "--"]);
    return count === undefined ? undefined : Number(count);
  }

  private read(args: readonly string[]): string | undefined {
    return git(this.folder, ["--no-replace-objects", "--literal-pathspecs", ...args]);
  }
}
