import { join } from "node:path";
import { REPOSITORY, readFile } from "../support/folders.ts";

/** A real bug report, and the file that its fix touched. */
export interface Report {
  id: string;
  project: string;
  /** A pip requirement from before the fix. Null where no release has the labelled code. */
  release: string | null;
  query: string;
  file: string;
}

export function readReports(): Report[] {
  return readFile(join(REPOSITORY, "../shared/data/graph"), "localisation.jsonl")
    .trim()
    .split("\n")
    .map((line) => {
      const { instance_id, repo, release, query, files } = JSON.parse(line);
      return { id: instance_id, project: repo.split("/")[1], release, query, file: files[0] };
    });
}

/** A wheel drops a leading `src/` or `lib/`. */
export function isLabelled({ file }: Report, path: string): boolean {
  return path === file || path === file.replace(/^(src|lib)\//, "");
}
