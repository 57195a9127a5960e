import fs from "node:fs";
import { gunzipSync } from "node:zlib";
import { Language, Parser } from "web-tree-sitter";
import { asRecord, asText } from "../../graph/import/document.ts";
import { type YigrafSymbol, yigrafSymbols } from "../../graph/import/yigraf/astnorm.ts";
import { DIALECTS, type Dialect } from "../../graph/import/yigraf/dialects.ts";
import { languageOf } from "../../languages/registry.ts";
import { stopOptimising } from "../../languages/tree-sitter.ts";
import { digest } from "../../model/digest.ts";
import { MAX_MB, PARSE_TIME_LIMIT_MS } from "../../model/limits.ts";
import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { extensionOf, isWithin, joinPath } from "../../model/paths.ts";
import { assetPath } from "../../system/assets.ts";
import { readFound } from "../../system/bounded-read.ts";
import { ifPossible, ifPresent } from "../../system/files.ts";
import type { Session } from "../session.ts";

export interface YigrafProject {
  /** Where yigraf's paths start, and its workspace, both from trueup's root. */
  base: string;
  folder: string;
  /** Folder names, or folder paths from `base`. */
  ignored: readonly string[];
}

const parsers = new Map<string, Promise<Parser>>();

let library: Promise<void> | undefined;

function startLibrary(): Promise<void> {
  stopOptimising();
  library ??= Parser.init({ wasmBinary: fs.readFileSync(assetPath("grammars/web-tree-sitter.wasm")) });
  return library;
}

/** Not `parserFor`, whose trees are prepared for trueup's own fingerprints. */
function rawParser({ grammar }: Dialect): Promise<Parser> {
  return remembered(parsers, grammar, async () => {
    await startLibrary();
    const path = assetPath(`grammars/tree-sitter-${grammar}.wasm`);
    const wasm = ifPresent(() => fs.readFileSync(path)) ?? gunzipSync(fs.readFileSync(`${path}.gz`));
    return new Parser().setLanguage(await Language.load(wasm));
  });
}

function dialectOf(path: string): Dialect | undefined {
  return DIALECTS.find(({ extensions }) => extensions.includes(extensionOf(path)));
}

/** Whether a hash of ours is the start of one of yigraf's anchors. */
export function isAnchor(hash: string, anchor: string | undefined): boolean {
  return anchor?.startsWith(hash) ?? false;
}

/** A text with each kind of line end. yigraf hashes bytes, and git may have converted them since. */
export function withEachLineEnd(text: string): string[] {
  return [text, text.replaceAll("\n", "\r\n")];
}

/** The repository's code as yigraf sees it. */
export class YigrafCode {
  private readonly symbols = new Map<string, Promise<YigrafSymbol[] | undefined>>();
  private readonly byFoldedPath: Map<string, string[]>;
  private cache?: Record<string, unknown>;

  constructor(
    private readonly session: Session,
    readonly project: YigrafProject,
  ) {
    this.byFoldedPath = groupBy(session.index.paths(), folded);
  }

  /** The files that a path of yigraf's may name, whose letter case it has lost. */
  pathsFor(typed: string): string[] {
    const path = joinPath(this.project.base, typed.normalize("NFC"));
    return this.byFoldedPath.get(folded(path)) ?? [path];
  }

  /** A file's symbols today. Undefined where yigraf's hashes cannot be had. */
  symbolsOf(path: string): Promise<YigrafSymbol[] | undefined> {
    return remembered(
      this.symbols,
      path,
      async () => this.cached(path) ?? this.symbolsIn(path, this.session.tree.read(path)),
    );
  }

  /** Whether a hash that differs shows that the code differs, and not just the grammar. */
  isExact(path: string): boolean {
    return this.cached(path) !== undefined || !dialectOf(path)?.isApproximate;
  }

  /** Without `respell`, as an install of yigraf with older grammars would hash them. */
  async symbolsIn(path: string, text: string | undefined, respell = true): Promise<YigrafSymbol[] | undefined> {
    const dialect = dialectOf(path);
    if (!dialect || text === undefined) return undefined;
    const parser = await rawParser(dialect);
    const deadline = Date.now() + PARSE_TIME_LIMIT_MS;
    const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
    if (!tree) parser.reset();
    try {
      return tree ? yigrafSymbols(tree.rootNode, respell ? dialect : { ...dialect, respell: undefined }) : undefined;
    } finally {
      tree?.delete();
    }
  }

  /** Every symbol with this anchor, in the files of the same language that yigraf indexes. */
  async everyWith(anchor: string, likePath: string): Promise<{ path: string; symbol: YigrafSymbol }[]> {
    const { base, ignored } = this.project;
    const found: { path: string; symbol: YigrafSymbol }[] = [];
    for (const { path, skipped } of this.session.index.files()) {
      if (skipped || !isWithin(path, base) || languageOf(path)?.id !== languageOf(likePath)?.id) continue;
      if (ignored.some((entry) => isWithin(path, joinPath(base, entry)) || `/${path}`.includes(`/${entry}/`))) continue;
      for (const symbol of (await this.symbolsOf(path)) ?? [])
        if (isAnchor(symbol.hash, anchor)) found.push({ path, symbol });
    }
    return found;
  }

  bytesOf(path: string): Buffer | undefined {
    const real = this.session.tree.realFile(path);
    return real === undefined ? undefined : ifPossible(() => readFound(real, MAX_MB.linkedText));
  }

  /** yigraf's own hashes, where its local cache was made from exactly these bytes. */
  private cached(path: string): YigrafSymbol[] | undefined {
    this.cache ??= this.readCache();
    const { base } = this.project;
    const { sha, nodes } = asRecord(this.cache[base === "" ? path : path.slice(base.length + 1)]);
    const bytes = sha === undefined ? undefined : this.bytesOf(path);
    if (!bytes || !isAnchor(digest(bytes), asText(sha))) return undefined;
    return Object.entries(asRecord(nodes)).flatMap(([id, node]) => {
      const { label, content_hash, source_range } = asRecord(node);
      const [name, hash] = [asText(label), asText(content_hash)];
      if (!id.startsWith("sym:") || !name || !hash || !Array.isArray(source_range)) return [];
      return { name, hash, line: Number(source_range[0]) + 1 };
    });
  }

  private readCache(): Record<string, unknown> {
    try {
      const { algo, files } = asRecord(
        JSON.parse(String(this.bytesOf(`${this.project.folder}/cache/structure.json`) ?? "{}")),
      );
      return algo === "astnorm-v1" ? asRecord(files) : {};
    } catch {
      // A cache that is damaged, or too large for a string, is only a shortcut lost.
      return {};
    }
  }
}

/** Python's `casefold`, which also turns ß into ss. */
function folded(path: string): string {
  return path.toUpperCase().toLowerCase();
}
