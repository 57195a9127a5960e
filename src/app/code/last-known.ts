import { linkKey } from "../../graph/belief-set.ts";
import { severityOf } from "../../graph/drift/anchor.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { fails } from "../../model/finding.ts";
import { folderOf } from "../../model/paths.ts";
import { gainedNothing, readLastKnown, settledMark, writeLastKnown } from "../../store/last-known.ts";
import type { Session } from "../session.ts";
import { placeOf } from "./governing.ts";

export function isFailing({ config }: Pick<Session, "config">, { state }: Verdict): boolean {
  return fails({ severity: severityOf(state, config.check.indirect) });
}

/** Judges every link, and leaves the outcome for the statusline. */
export async function judgeEverything(session: Session): Promise<Verdict[]> {
  const { root, revision, index } = session;
  const verdicts = await session.judge.judgeAll();
  const watched = new Set([
    ...index.files().map(({ path }) => path),
    ...verdicts.map((verdict) => placeOf(verdict).path),
    "",
  ]);
  for (const path of watched) watched.add(folderOf(path));
  const paths = [...watched];
  const drifted = verdicts.filter((verdict) => isFailing(session, verdict)).map(linkKey);
  writeLastKnown(root, {
    revision,
    symbols: index.symbolCount(),
    drifted,
    paths,
    marks: paths.map((path) => settledMark(root, path, index.openedAt)),
    moved: Object.fromEntries(
      verdicts.filter(({ now }) => now).map((verdict) => [linkKey(verdict), placeOf(verdict).path]),
    ),
  });
  return verdicts;
}

/** After a look at some files only. `verdicts` are those of every link that depends on them. */
export function updateLastKnown(session: Session, files: readonly string[], verdicts: readonly Verdict[]): void {
  const { root, revision, index } = session;
  const state = readLastKnown(root);
  if (state?.revision !== revision) return;
  const judged = new Set(verdicts.map(linkKey));
  const drifted = [
    ...state.drifted.filter((key) => !judged.has(key)),
    ...verdicts.filter((verdict) => isFailing(session, verdict)).map(linkKey),
  ];
  for (const path of [...files, ...files.map(folderOf).filter((folder) => gainedNothing(root, folder, state))]) {
    const at = state.paths.indexOf(path);
    if (at >= 0) state.marks[at] = settledMark(root, path, index.openedAt);
  }
  writeLastKnown(root, { ...state, symbols: index.symbolCount(), drifted });
}
