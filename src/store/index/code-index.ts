import fs from "node:fs";
import { join } from "node:path";
import { type CodeBase, projectOf, type ShapedEntry, type SymbolEntry } from "../../graph/code/code-base.ts";
import type { FileFacts } from "../../languages/file-facts.ts";
import type { Project } from "../../languages/language.ts";
import { digest } from "../../model/digest.ts";
import { MAX_MB, MB } from "../../model/limits.ts";
import { derived, remembered } from "../../model/memo.ts";
import { sorted } from "../../model/order.ts";
import { BUILD_ID } from "../../system/build-id.ts";
import { realPathWithin } from "../../system/confinement.ts";
import { ifPossible, readText } from "../../system/files.ts";
import { type Database, SqliteError } from "../../system/sqlite.ts";
import { SealedDatabase } from "../sealed-database.ts";
import type { DraftedFile, IsEnough } from "./drafts.ts";
import { differences, type RefreshCounts, refresh } from "./refresh.ts";
import type { SkipReason } from "./skip-reasons.ts";
import { type IndexSettings, repositoryPath, type Source, statSources } from "./sources.ts";
import { filesByMention, readMeta, SCHEMA, storedFacts } from "./tables.ts";

export interface IndexedFile {
  path: string;
  /** Of its text. Empty for a skipped file. */
  digest: string;
  skipped: SkipReason | null;
  errors: number;
  symbols: number;
}

export interface IndexOptions {
  root: string;
  /** Undefined keeps the index in memory. */
  path: string | undefined;
  settings: IndexSettings;
  /** Look only at these files, and trust the index for the rest. */
  only?: readonly string[];
  /** With `only`: an edit inside a function is parsed alone, and not stored, where this accepts the result. */
  isEnough?: IsEnough;
  lockWaitMs?: number;
  onProgress?: (done: number, total: number) => void;
}

const SYMBOL_COLUMNS =
  "files.path, name, owner, kind, symbols.hash, twinKey FROM symbols JOIN files ON files.id = symbols.file";
const FILE_COLUMNS = "path, digest, skipped, errors, symbols FROM files";
const SYMBOLS_NAMED = `SELECT ${SYMBOL_COLUMNS} WHERE own = ? ORDER BY path, name`;
const SYMBOLS_SHAPED = `SELECT ${SYMBOL_COLUMNS} WHERE shape = ? ORDER BY path, name`;
const FILE_AT = `SELECT ${FILE_COLUMNS} WHERE path = ?`;

/** Finding one name's mentions reads those of every file. Turning them all round costs about this many such reads. */
const MAX_MENTION_SCANS = 60;
const MAX_HELD_BYTES = 48 * MB;
const BYTES_PER_JSON_CHARACTER = 3;
const BYTES_PER_ROW = 300;
/** A result with more rows is asked for all over the repository, and is slow to get again. */
const MANY_ROWS = 100;

/** The facts of every source file, as of the moment that it was opened. */
export class CodeIndex implements CodeBase {
  readonly project: Project;
  private readonly loadedFacts = new Map<string, FileFacts | undefined>();
  private readonly answers = new Map<string, unknown>();
  /** By statement, then by its one value. */
  private readonly results = new Map<string, Map<string | undefined, unknown[]>>();
  /** About how many bytes the facts and results hold. */
  private heldBytes = 0;
  private mentionScans = 0;
  private readonly replaced = new Map<string, FileFacts | undefined>();
  private readonly versionAtOpen: unknown;

  private constructor(
    private readonly cache: SealedDatabase,
    private readonly root: string,
    private readonly listing: readonly string[],
    readonly refreshed: RefreshCounts,
    /** When it began to look at the tree. */
    readonly openedAt: number,
    private readonly sources: ReadonlyMap<string, Source>,
  ) {
    this.project = projectOf(
      () => listing.map(repositoryPath),
      (path) => this.read(path),
    );
    this.versionAtOpen = this.dataVersion();
  }

  /** Opens the index and brings it up to date. */
  static async open(options: IndexOptions): Promise<CodeIndex> {
    const { root, path, settings, only, isEnough, lockWaitMs, onProgress } = options;
    const openedAt = only ? Date.now() : (await import("./listing.ts")).nextListingTime();
    const key = digest(JSON.stringify([BUILD_ID, settings.maxFileKB]));
    const list = async (): Promise<string[]> => (await import("./listing.ts")).listFiles(root, settings.ignore);
    const listed = only ? undefined : list();
    if (listed) {
      // It is awaited below, unless opening fails first.
      listed.catch(() => {});
      // Git lists the tree while SQLite is loaded, and while the files that it listed last time are looked at.
      await new Promise(setImmediate);
    }
    const cache = await SealedDatabase.open({ path, schema: SCHEMA, key, waitMs: lockWaitMs });
    try {
      const stored = readMeta(cache.db, "listing")?.split("\n");
      const early = listed && stored && statSources({ root, settings, listing: stored });
      const listing = (await listed) ?? (stored && stillLists(stored, root, only ?? []) ? stored : await list());
      const request = { root, settings, listing, only, onProgress };
      const sources = statSources(request, early);
      const edited = only ? await editedFiles(cache.db, root, sources, only, isEnough) : new Map<string, DraftedFile>();
      const isStored = (file: string): boolean => !edited.get(file)?.now;
      const refreshed = await refresh(
        cache,
        { ...request, only: only?.filter(isStored) },
        only ? new Map([...sources].filter(([file]) => isStored(file))) : sources,
      );
      const index = new CodeIndex(cache, root, listing, refreshed, openedAt, sources);
      for (const [file, { now, before }] of edited) {
        if (now) index.loadedFacts.set(file, now);
        index.replaced.set(file, await before(index.facts(file)));
      }
      return index;
    } catch (error) {
      cache.close();
      throw error;
    }
  }

  /** Whether the whole tree has ever been indexed. */
  get isComplete(): boolean {
    return readMeta(this.cache.db, "complete") !== undefined;
  }

  /** The facts of one of the `only` files at the last look. */
  factsBefore(path: string): FileFacts | undefined {
    return this.replaced.has(path) ? this.replaced.get(path) : this.facts(path);
  }

  /** When a source file last changed, if opening the index found that out. */
  changedAt(path: string): number | undefined {
    return this.sources.get(path)?.changedAt;
  }

  /** Changes with the list of files. */
  listingDigest(): string {
    return digest(this.listing.join("\0"));
  }

  /** Since it was opened. Its answers may then be of different moments. */
  get wasWrittenByOthers(): boolean {
    return this.dataVersion() !== this.versionAtOpen;
  }

  private dataVersion(): unknown {
    return this.cache.db.get<{ data_version: number }>("PRAGMA data_version")?.data_version;
  }

  symbolCount(): number {
    return this.rows<{ total: number }>("SELECT total(symbols) AS total FROM files")[0]?.total ?? 0;
  }

  close(): void {
    this.cache.close();
  }

  /** Every file that is not ignored, source or not, sorted. */
  paths(): readonly string[] {
    return this.answer("paths", () => sorted(this.listing.map(repositoryPath)));
  }

  diskPath(path: string): string {
    if (!/[^ -~]/.test(path)) return join(this.root, path);
    const respelt = this.answer("respelt", () => {
      const decomposed = this.listing.filter((listed) => listed !== repositoryPath(listed));
      return new Map(decomposed.map((listed) => [repositoryPath(listed), listed]));
    });
    return join(this.root, respelt.get(path) ?? path);
  }

  read(path: string): string | undefined {
    return ifPossible(() => {
      const real = realPathWithin(this.root, this.diskPath(path));
      return real && readText(real, MAX_MB.linkedText);
    });
  }

  /** The source files, skipped ones too, sorted. */
  files(): readonly IndexedFile[] {
    return this.rows(`SELECT ${FILE_COLUMNS} ORDER BY path`);
  }

  file(path: string): IndexedFile | undefined {
    return this.rows<IndexedFile>(FILE_AT, path)[0];
  }

  facts(path: string): FileFacts | undefined {
    return remembered(this.loadedFacts, path, () => {
      const json = storedFacts(this.cache.db, path);
      this.heldBytes += BYTES_PER_JSON_CHARACTER * (json?.length ?? 0);
      return parsedFacts(json);
    });
  }

  /**
   * For a pass over the whole repository: lets go of what was read, if that is much. Symbols are compared by identity,
   * so no resolver or judge that has seen one may be used after this.
   */
  forgetIfLarge(): void {
    if (this.heldBytes < MAX_HELD_BYTES) return;
    this.heldBytes = 0;
    this.loadedFacts.clear();
    for (const results of this.results.values())
      for (const [value, rows] of results) if (rows.length <= MANY_ROWS) results.delete(value);
  }

  /** A copy of a file's facts that is not kept, for one pass over the whole repository. */
  peek(path: string): FileFacts | undefined {
    return parsedFacts(storedFacts(this.cache.db, path));
  }

  symbolsNamed(name: string): readonly SymbolEntry[] {
    return this.rows(SYMBOLS_NAMED, name);
  }

  symbolsShaped(shape: string): readonly ShapedEntry[] {
    return this.rows(SYMBOLS_SHAPED, shape);
  }

  allSymbols(): readonly SymbolEntry[] {
    return this.rows(`SELECT ${SYMBOL_COLUMNS} ORDER BY path, name`);
  }

  filesMentioning(name: string): readonly string[] {
    if (++this.mentionScans > MAX_MENTION_SCANS)
      return this.answer("mentions", () => filesByMention(this.cache.db)).get(name) ?? [];
    return this.pathsWhere("id IN (SELECT file FROM mentions WHERE instr(names, ?))", ` ${name} `);
  }

  filesWithImports(): readonly string[] {
    return this.pathsWhere("imports > 0");
  }

  filesHashed(hash: string): readonly string[] {
    return this.pathsWhere("hash = ?", hash);
  }

  private pathsWhere(condition: string, value?: string): string[] {
    const rows = this.rows<{ path: string }>(`SELECT path FROM files WHERE ${condition} ORDER BY path`, value);
    return derived(rows, "paths", () => rows.map((row) => row.path));
  }

  private rows<Row>(sql: string, value?: string): Row[] {
    return remembered(
      remembered(this.results, sql, () => new Map()),
      value,
      () => {
        const rows = value === undefined ? this.cache.db.all<Row>(sql) : this.cache.db.all<Row>(sql, value);
        if (rows.length <= MANY_ROWS) this.heldBytes += BYTES_PER_ROW * (rows.length + 1);
        return rows;
      },
    );
  }

  private answer<Value>(question: string, compute: () => Value): Value {
    return remembered(this.answers, question, compute) as Value;
  }
}

function parsedFacts(json: string | undefined): FileFacts | undefined {
  try {
    return json === undefined ? undefined : (JSON.parse(json) as FileFacts);
  } catch {
    throw new SqliteError("An entry of the index is damaged.", 0);
  }
}

/** Those of `only` that have changed or are gone. */
async function editedFiles(
  db: Database,
  root: string,
  sources: ReadonlyMap<string, Source>,
  only: readonly string[],
  isEnough: IsEnough | undefined,
): Promise<Map<string, DraftedFile>> {
  const { jobs, removed } = differences(db, sources, only);
  const edited = new Map<string, DraftedFile>();
  for (const path of [...jobs.map((job) => job.path), ...removed]) {
    const job = jobs.find((each) => each.path === path);
    const base = parsedFacts(storedFacts(db, path));
    edited.set(
      path,
      base && isEnough && job && !job.skipped
        ? await (await import("./drafts.ts")).drafted(root, job, base, isEnough)
        : { now: undefined, before: async () => base },
    );
  }
  return edited;
}

/** False if one of these files has been created or deleted since the tree was listed. */
function stillLists(listing: readonly string[], root: string, files: readonly string[]): boolean {
  return files.every((file) => listing.includes(file) === fs.existsSync(join(root, file)));
}
