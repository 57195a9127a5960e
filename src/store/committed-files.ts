import { languageOf } from "../languages/registry.ts";
import { derived, remembered } from "../model/memo.ts";
import { folderOf, isWithin } from "../model/paths.ts";
import { decodeText } from "../model/text.ts";
import { git, revisionsBeforeChanges } from "../system/git.ts";
import { blobsWithIds, parentsOfChanges } from "../system/git-batches.ts";

const HISTORY_DEPTH = 30;
/** After this many questions about single files, it is a sweeping change, and git is asked about many at once. */
const SINGLE_QUESTIONS = 8;
/** Reading so many neighbours costs about as much as starting git. */
const FILES_PER_READ = 64;

/** Blob ids by path. In a commit's differences from HEAD, a file that it lacks has none. */
type Listing = ReadonlyMap<string, string | undefined>;

/** The files of HEAD and of the commits before it. The number of git processes does not grow with that of the files. */
export class CommittedFiles {
  private readonly listings = new Map<string, Listing>();
  private readonly blobs = new Map<string, Buffer | undefined>();
  private readonly histories = new Map<string, readonly string[]>();
  private reads = 0;
  private bulk: { folder: string; parents: Map<string, string[][]> } | undefined;

  constructor(private readonly root: string) {}

  get isEmpty(): boolean {
    return this.listing("HEAD").size === 0;
  }

  has(revision: string, path: string): boolean {
    return this.listingWith(revision, path).get(path) !== undefined;
  }

  /** Undefined if it is absent or is not text. */
  read(revision: string, path: string): string | undefined {
    const listing = this.listingWith(revision, path);
    const id = listing.get(path);
    if (id === undefined) return undefined;
    if (!this.blobs.has(id)) {
      const ids = ++this.reads > SINGLE_QUESTIONS ? [...new Set([id, ...neighbours(listing, path)])] : [id];
      const blobs = blobsWithIds(this.root, ids);
      for (const [index, each] of ids.entries()) this.blobs.set(each, blobs[index]);
    }
    const bytes = this.blobs.get(id);
    return bytes && derived(bytes, "text", () => decodeText(bytes)?.text);
  }

  /** The commit before each change to a file, newest first. With HEAD, these hold every version of it. */
  revisionsBefore(path: string): readonly string[] {
    return remembered(this.histories, path, () => {
      if (this.histories.size < SINGLE_QUESTIONS) return revisionsBeforeChanges(this.root, path, HISTORY_DEPTH);
      if (!this.bulk || !isWithin(path, this.bulk.folder)) {
        let folder = folderOf(path);
        while (this.bulk && !isWithin(this.bulk.folder, folder)) folder = folderOf(folder);
        this.bulk = { folder, parents: parentsOfChanges(this.root, folder, HISTORY_DEPTH) };
      }
      return [...new Set(this.bulk.parents.get(path)?.flat())];
    });
  }

  private listingWith(revision: string, path: string): Listing {
    const listing = this.listing(revision);
    return listing.has(path) ? listing : this.listing("HEAD");
  }

  /** All of HEAD, and of another commit only what differs from it, which is far less to read and to keep. */
  private listing(revision: string): Listing {
    return remembered(this.listings, revision, () => {
      const isHead = revision === "HEAD";
      const args = isHead
        ? ["ls-tree", "-r", "-z", revision]
        : ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--relative", "HEAD", revision];
      const output = git(this.root, args)?.normalize("NFC");
      // A commit that this clone lacks holds nothing.
      if (output === undefined)
        return new Map(isHead ? [] : [...this.listing("HEAD").keys()].map((path) => [path, undefined]));
      const entries = output.matchAll(isHead ? /\d+ \w+ (\w+)\t([^\0]*)\0/gy : /:\d+ \d+ \w+ (\w+) \w+\0([^\0]*)\0/gy);
      const listing = new Map<string, string | undefined>();
      for (const [, id = "", path = ""] of entries) listing.set(path, /^0+$/.test(id) ? undefined : id);
      return listing;
    });
  }
}

/** The ids of the source files that are listed around one. */
function neighbours(listing: Listing, path: string): string[] {
  const batches = derived(listing, "batches", () => {
    const byPath = new Map<string, string[]>();
    let batch: string[] = [];
    for (const [each, id] of listing) {
      if (id === undefined || !languageOf(each)) continue;
      if (batch.length === FILES_PER_READ) batch = [];
      batch.push(id);
      byPath.set(each, batch);
    }
    return byPath;
  });
  return batches.get(path) ?? [];
}
