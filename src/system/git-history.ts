import { escapedForRegExp } from "../model/text.ts";
import { git } from "./git.ts";

/** The commits that lead to HEAD, read so that no clone's own settings or replace refs change an answer. */
export class GitHistory {
  private constructor(
    private readonly folder: string,
    /** Absent before the first commit. */
    readonly head: string | undefined,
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

  /**
   * The commits in which `path` may last have been there, with `word` in it if one is given: HEAD if it has it, and then
   * those before the latest changes to it, or to lines with the word. The newest comes first.
   */
  lastHolding(path: string, word?: string, { isPattern = false } = {}): string[] {
    if (this.head === undefined) return [];
    const run = (...args: string[]): string | undefined =>
      isPattern ? git(this.folder, ["--no-replace-objects", ...args, "--", path]) : this.read([...args, "--", path]);
    const isAtHead =
      word === undefined ? !!run("ls-tree", this.head) : run("grep", "-q", "-F", "-e", word, this.head) !== undefined;
    if (isAtHead && word === undefined) return [this.head];
    const filter =
      word === undefined ? ["--max-count=1"] : ["--max-count=3", "--no-textconv", `-G${escapedForRegExp(word)}`];
    const parents = run("log", "--format=%P", "--no-patch", "--no-follow", "--no-renames", ...filter, this.head) ?? "";
    return [...(isAtHead ? [this.head] : []), ...parents.split(/\s+/).filter((commit) => commit !== "")];
  }

  private read(args: readonly string[]): string | undefined {
    return git(this.folder, ["--no-replace-objects", "--literal-pathspecs", ...args]);
  }
}
