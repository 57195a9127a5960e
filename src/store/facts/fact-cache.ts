import fs from "node:fs";
import { dirname, join } from "node:path";
import { FactBase, type PackageOutline } from "../../facts/fact-base.ts";
import type { PackageFacts, Site } from "../../facts/site.ts";
import { digest } from "../../model/digest.ts";
import { MAX_MB } from "../../model/limits.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { readFound } from "../../system/bounded-read.ts";
import { stampOf, UNSETTLED } from "../../system/file-stamp.ts";
import { ifPossible } from "../../system/files.ts";
import type { DiskInputs } from "../../system/watched-disk.ts";
import { readLocalCache, writeLocalCache } from "../local-cache.ts";

interface Head {
  stamps: Record<string, string>;
  present: string[];
  absent: string[];
  packages: PackageOutline[];
  cards: readonly Site[];
  /** The digest of the file of sites, which has one line for each package. */
  body: string;
}

export interface CachedFacts {
  facts: FactBase;
  /** Changes whenever an input does. */
  revision: string;
}

/** Enough for a few sets of paths, each with its sites and its observations. */
const KEPT_FILES = 24;
const UNUSED_DAYS = 14;
const LINE_FEED = 0x0a;

/** The facts of one program, kept for as long as nothing that they were made from changes. */
export class FactCache {
  private readonly stem: string;

  /** `key` is all that decides the facts, besides the contents of the disk. */
  constructor(
    private readonly folder: string,
    key: unknown,
  ) {
    this.stem = join(folder, digest(JSON.stringify(key)));
  }

  /** With `cardsOnly`, the facts cannot give a package's sites, which are most of the bytes. */
  read(cardsOnly: boolean): CachedFacts | undefined {
    const head = readLocalCache<Head>(`${this.stem}.head`);
    if (!head || !isCurrent(head)) return undefined;
    const body = cardsOnly ? Buffer.alloc(0) : ifPossible(() => readFound(`${this.stem}.sites`, MAX_MB.log));
    if (!body || (!cardsOnly && digest(body) !== head.body)) return undefined;
    const lines = new Map<string, Buffer>();
    let start = 0;
    for (const { name } of cardsOnly ? [] : head.packages) {
      const end = body.indexOf(LINE_FEED, start);
      lines.set(name, body.subarray(start, end));
      start = end + 1;
    }
    const read = (name: string): PackageFacts => JSON.parse(String(lines.get(name)));
    return { facts: new FactBase(head.packages, head.cards, read), revision: digest(JSON.stringify(head.stamps)) };
  }

  /** Gives the revision. Keeps nothing if an input may have changed since `startedAt`, while it was being read. */
  write(facts: FactBase, inputs: readonly DiskInputs[], startedAt: number): string | undefined {
    const paths = inputs.flatMap(({ read, listed }) => [...read, ...listed]);
    const stamps = Object.fromEntries(paths.map((path) => [path, stampAt(path, startedAt)]));
    if (Object.values(stamps).includes(UNSETTLED)) return undefined;
    return ifPossible(() => {
      const body = Buffer.concat(facts.all().map((each) => Buffer.from(`${JSON.stringify(each)}\n`)));
      writeAtomically(`${this.stem}.sites`, body, { disposable: true });
      const [present, absent] = [inputs.flatMap((each) => each.present), inputs.flatMap((each) => each.absent)];
      const head: Head = {
        stamps,
        present,
        absent,
        packages: [...facts.packages],
        cards: facts.cards,
        body: digest(body),
      };
      writeLocalCache(`${this.stem}.head`, head);
      this.prune();
      return digest(JSON.stringify(stamps));
    });
  }

  /** A value that depends only on the program and on `key`. */
  async derived<Value>(revision: string, key: unknown, compute: () => Promise<Value>): Promise<Value> {
    const path = `${this.stem}-${digest(JSON.stringify(key))}.derived`;
    const kept = readLocalCache<{ revision: string; value: Value }>(path);
    if (kept?.revision === revision) return kept.value;
    const value = await compute();
    writeLocalCache(path, { revision, value });
    return value;
  }

  private prune(): void {
    for (const { path } of byAge(this.folder).slice(KEPT_FILES)) fs.rmSync(path, { force: true });
    // In the user's cache, each folder beside this one is another project's, which may be long gone.
    if (!/[\\/]facts$/.test(dirname(this.folder))) return;
    const unused = byAge(dirname(this.folder)).filter(({ time }) => Date.now() - time > UNUSED_DAYS * 86_400_000);
    for (const { path } of unused)
      if (/[\\/][0-9a-f]{16}$/.test(path)) fs.rmSync(path, { recursive: true, force: true });
  }
}

/** Newest first. */
function byAge(folder: string): { path: string; time: number }[] {
  return fs
    .readdirSync(folder)
    .map((name) => join(folder, name))
    .map((path) => ({ path, time: fs.lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
}

function stampAt(path: string, now: number): string {
  const stats = ifPossible(() => fs.statSync(path, { throwIfNoEntry: false }));
  return stats ? stampOf(stats, now) : "absent";
}

function isCurrent({ stamps, present, absent }: Head): boolean {
  const now = Date.now();
  return (
    Object.entries(stamps).every(([path, stamp]) => stampAt(path, now) === stamp) &&
    present.every((path) => fs.existsSync(path)) &&
    !absent.some((path) => fs.existsSync(path))
  );
}
