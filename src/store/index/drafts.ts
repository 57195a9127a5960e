import fs from "node:fs";
import type { FileFacts } from "../../languages/file-facts.ts";
import type { Language } from "../../languages/language.ts";
import { languageOf } from "../../languages/registry.ts";
import { type AmendedFacts, type Amendment, amended, amendmentFor } from "../../languages/reparse.ts";
import { UnparsableError } from "../../languages/syntax.ts";
import { digest } from "../../model/digest.ts";
import { MB } from "../../model/limits.ts";
import { ifPossible, readText } from "../../system/files.ts";
import { readLocalCache, writeLocalCache } from "../local-cache.ts";
import { snapshotOf } from "../snapshots.ts";
import { localPath } from "../workspace/layout.ts";
import type { IndexJob } from "./file-record.ts";

/**
 * A file as the edit hook last saw it. The hook parses only the edited function, and leaves the index as it is, so
 * the next command parses the whole file and no verdict but the hook's comes from a draft.
 */
interface Draft {
  /** The digest of the text whose facts the amendments start from. */
  base: string;
  text: string;
  amendments: Amendment[];
}

export interface DraftedFile {
  /** Undefined if the whole file must be parsed. */
  now: FileFacts | undefined;
  /** The facts at the hook's last look, given those of today. */
  before(now: FileFacts | undefined): Promise<FileFacts | undefined>;
}

/** Whether facts with some fingerprints unknown are enough to judge by. */
export type IsEnough = (path: string, base: FileFacts, now: AmendedFacts) => boolean;

const MAX_AMENDMENTS = 30;
/** A smaller file is parsed sooner than git is started. */
const ASKS_GIT_ABOVE_BYTES = 10_000;

/** `base` is what the index holds for a file that has changed since. */
export async function drafted(root: string, job: IndexJob, base: FileFacts, isEnough: IsEnough): Promise<DraftedFile> {
  const language = languageOf(job.path) as Language;
  const path = localPath(root, `drafts/${digest(job.path)}`);
  const stored = readLocalCache<Draft>(path);
  const earlier = stored && continued(stored, job);
  const last = amended(base, earlier?.amendments ?? []);
  const text = ifPossible(() => readText(job.diskPath, Math.ceil(job.bytes / MB) + 1));
  if (text === undefined) return { now: undefined, before: async () => last.facts };

  const whole: Draft = { base: digest(text), text, amendments: [] };
  const next = async (): Promise<Draft | undefined> => {
    if (whole.base === job.knownDigest) return whole;
    const from = earlier ?? (await recovered(root, job));
    if (!from || from.text === text) return from;
    if (from.amendments.length >= MAX_AMENDMENTS) return undefined;
    const amendment = await unlessUnparsable(amendmentFor(language, { text: from.text, facts: last.facts }, text));
    return amendment && { base: from.base, text, amendments: [...from.amendments, amendment] };
  };
  const draft = await next();
  const now = draft && amended(base, draft.amendments);
  const isUsed = draft && now && isEnough(job.path, base, now);
  const kept = isUsed ? draft : whole;
  if (kept.text !== stored?.text || kept.base !== stored.base) {
    // ext4 writes a file out at once when it replaces another.
    if (stored) ifPossible(() => fs.unlinkSync(path));
    writeLocalCache(path, kept);
  }
  return {
    now: isUsed ? now.facts : undefined,
    async before(today) {
      // Only true fingerprints can show that an edit was all layout.
      if (isUsed || !earlier || last.facts.hash === base.hash || !today || !mayBeSameCode(last, today))
        return last.facts;
      const { parseFile } = await import("../../languages/parsed-file.ts");
      return (await unlessUnparsable(parseFile(language, earlier.text)))?.facts ?? last.facts;
    },
  };
}

function continued(draft: Draft, { knownDigest }: IndexJob): Draft | undefined {
  if (draft.base === knownDigest) return draft;
  // A command has indexed the very text that the hook saw.
  return digest(draft.text) === knownDigest ? { base: knownDigest, text: draft.text, amendments: [] } : undefined;
}

/** The text that the index knows, for the first edit to a file. */
async function recovered(root: string, { path, bytes, knownDigest = "" }: IndexJob): Promise<Draft | undefined> {
  let text = snapshotOf(root, path, knownDigest);
  if (text === undefined && bytes > ASKS_GIT_ABOVE_BYTES)
    text = (await import("../../system/git.ts")).fileAt(root, "HEAD", path);
  return text !== undefined && digest(text) === knownDigest ? { base: knownDigest, text, amendments: [] } : undefined;
}

function mayBeSameCode({ facts, inexact }: AmendedFacts, { symbols, imports }: FileFacts): boolean {
  return (
    facts.imports.length === imports.length &&
    facts.symbols.length === symbols.length &&
    facts.symbols.every(({ name, hash }, at) => inexact.has(name) || hash === symbols[at]?.hash)
  );
}

/** Parsing the whole file then says what is wrong with it. */
function unlessUnparsable<Result>(parse: Promise<Result>): Promise<Result | undefined> {
  return parse.catch((error) => (error instanceof UnparsableError ? undefined : Promise.reject(error)));
}
