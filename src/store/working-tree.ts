import fs from "node:fs";
import { familyOf } from "../graph/code/scopes.ts";
import type { Evidence, FilePrint, PastFile } from "../graph/drift/evidence.ts";
import type { Language } from "../languages/language.ts";
import type { ParsedFile } from "../languages/parsed-file.ts";
import { languageOf } from "../languages/registry.ts";
import { UnparsableError } from "../languages/syntax.ts";
import { digest, digestOfParts } from "../model/digest.ts";
import { MAX_MB, MB } from "../model/limits.ts";
import { derived, remembered } from "../model/memo.ts";
import { groupBy } from "../model/order.ts";
import { extensionOf } from "../model/paths.ts";
import { decodeText } from "../model/text.ts";
import { chunksOf } from "../system/bounded-read.ts";
import { pathWithin, realPathWithin } from "../system/confinement.ts";
import { ifPossible, ifPresent } from "../system/files.ts";
import { git } from "../system/git.ts";
import { checkoutCommands } from "../system/git-checkout.ts";
import { CommittedFiles } from "./committed-files.ts";
import type { CodeIndex } from "./index/code-index.ts";
import { SKIP_REASONS } from "./index/skip-reasons.ts";
import { snapshotsOf } from "./snapshots.ts";

const KEPT_PARSES = 30;
const MAX_TOUCHED = 100;
const MAX_TOKENISED_BYTES = 2 * MB;

/** The repository on disk and in git, as evidence for drift. */
export class WorkingTree implements Evidence {
  private readonly texts = new Map<string, string | undefined>();
  private readonly parses = new Map<string, Map<Language, Promise<ParsedFile | undefined>>>();
  private readonly filesByPrint = new Map<string, Promise<Map<string | undefined, string[]>>>();
  private readonly committed: CommittedFiles;
  private readonly prints = new Map<string, Promise<FilePrint | undefined>>();
  private readonly gitAnswers = new Map<string, unknown>();

  constructor(
    private readonly root: string,
    readonly code: CodeIndex,
  ) {
    this.committed = new CommittedFiles(root);
  }

  /** Where a regular file of the repository really is. Undefined for a link that leads outside it. */
  realFile(path: string): string | undefined {
    const real = realPathWithin(this.root, this.code.diskPath(path));
    if (real === undefined || !ifPresent(() => fs.statSync(real))?.isFile()) return undefined;
    const inside = (pathWithin(this.root, real) ?? "").normalize("NFC");
    // A disk that ignores case must give the same verdict as one that does not.
    return inside !== path && inside.toLowerCase() === path.toLowerCase() ? undefined : real;
  }

  read(path: string): string | undefined {
    return remembered(this.texts, path, () => (this.realFile(path) ? this.code.read(path) : undefined));
  }

  parse(path: string, text = this.read(path)): Promise<ParsedFile | undefined> {
    const language = languageOf(path);
    if (!language || text === undefined) return Promise.resolve(undefined);
    if (this.parses.size > KEPT_PARSES) this.parses.delete(this.parses.keys().next().value as string);
    return remembered(
      remembered(this.parses, text, () => new Map()),
      language,
      async () => {
        const { parseFile } = await import("../languages/parsed-file.ts");
        return parseFile(language, text).catch((error) =>
          error instanceof UnparsableError ? undefined : Promise.reject(error),
        );
      },
    );
  }

  filePrint(path: string, text?: string): Promise<FilePrint | undefined> {
    if (text !== undefined) return this.textPrint(path, text);
    return remembered(this.prints, path, async () => {
      const facts = this.code.facts(path);
      if (facts) return facts;
      const real = this.realFile(path);
      if (real === undefined) return undefined;
      if (fs.statSync(real).size >= MAX_MB.linkedText * MB)
        return { hash: digestOfParts(chunksOf(real)), errorLines: [] };
      const bytes = fs.readFileSync(real);
      const decoded = decodeText(bytes);
      return decoded ? this.textPrint(path, decoded.text) : { hash: digest(bytes), errorLines: [] };
    });
  }

  async filesWithPrint(path: string, hash: string): Promise<readonly string[]> {
    if (languageOf(path)) {
      const files = this.code.filesHashed(hash);
      return derived(files, "by family", () => groupBy(files, familyOf)).get(familyOf(path)) ?? [];
    }
    const extension = extensionOf(path);
    return (await remembered(this.filesByPrint, extension, () => this.printsOfType(extension))).get(hash) ?? [];
  }

  whyNotIndexed(path: string): string | undefined {
    const file = this.code.file(path);
    if (file) return file.skipped ? SKIP_REASONS[file.skipped] : undefined;
    if (this.realFile(path) === undefined) return undefined;
    if (!languageOf(path)) return "it is in none of the languages that trueup reads";
    return this.code.project.has(path) ? "its language is not among `languages` in config.yaml" : "it is ignored";
  }

  *confirmedVersions(path: string): Iterable<PastFile> {
    for (const text of snapshotsOf(this.root, path)) yield { text };
  }

  *committedVersions(path: string): Iterable<PastFile> {
    const { committed } = this;
    const versionAt = (revision: string): PastFile[] => {
      const version = {
        // Read only when it is needed: after a folder is moved, none of its files is.
        get text(): string {
          return committed.read(revision, path) ?? "";
        },
        hasSibling: (file: string) => committed.has(revision, file),
        readSibling: (file: string) => committed.read(revision, file),
      };
      return committed.has(revision, path) ? [version] : [];
    };
    if (committed.isEmpty) return;
    yield* versionAt("HEAD");
    for (const revision of committed.revisionsBefore(path)) yield* versionAt(revision);
  }

  checkoutCommand(path: string): string | undefined {
    return this.askGit("checkout", () => checkoutCommands(this.root))(path);
  }

  filesTouchedWith(path: string): readonly string[] {
    const list = (...args: string[]): string[] =>
      this.askGit(args.join(" "), () => git(this.root, args)?.split("\0") ?? []);
    return this.askGit(`touched with ${path}`, () => {
      const lastChange = ["log", "-z", "-1", "--format=", "--name-only", "--relative", "--full-diff", "--no-follow"];
      const touched = new Set<string>();
      for (const file of [
        list("ls-files", "-z", "--others", "--exclude-standard"),
        list("diff-index", "-z", "--name-only", "--relative", "HEAD"),
        list("--literal-pathspecs", ...lastChange, "--", path),
      ].flat()) {
        if (touched.size < MAX_TOUCHED && file !== path && this.code.file(file)) touched.add(file);
      }
      return [...touched];
    });
  }

  private async printsOfType(extension: string): Promise<Map<string | undefined, string[]>> {
    const files = new Map<string | undefined, string[]>();
    for (const path of this.code.paths()) {
      if (extensionOf(path) !== extension || !ifPossible(() => fs.lstatSync(this.code.diskPath(path)))?.isFile())
        continue;
      remembered(files, (await this.filePrint(path).catch(() => undefined))?.hash, () => []).push(path);
    }
    return files;
  }

  private askGit<Answer>(question: string, ask: () => Answer): Answer {
    return remembered(this.gitAnswers, question, ask) as Answer;
  }

  private async textPrint(path: string, text: string): Promise<FilePrint> {
    const isSmall = text.length <= MAX_TOKENISED_BYTES;
    const facts = isSmall ? (await this.parse(path, text))?.facts : undefined;
    if (facts) return facts;
    const { dataFileHash } = await import("../languages/data-files.ts");
    return { hash: await dataFileHash(isSmall ? path : "", text), errorLines: [] };
  }
}
