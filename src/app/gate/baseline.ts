import * as z from "zod/mini";
import { TrueupError } from "../../model/errors.ts";
import { PARTS } from "../../model/finding.ts";
import { type BaselineEntry, readBaseline, writeBaseline } from "../../store/gate/baseline-file.ts";
import { BASELINE_FILE } from "../../store/workspace/layout.ts";
import { loadConfig } from "../../store/workspace/workspace.ts";
import { check } from "../check.ts";
import { operation } from "../operation.ts";
import { flag, prose } from "../schemas.ts";
import { rootOf, whileLocked } from "../session.ts";
import { entryOf } from "./known.ts";
import { requireReason } from "./require-reason.ts";

export interface BaselineResult {
  file: string;
  added: BaselineEntry[];
  /** The stale ones. */
  removed: BaselineEntry[];
  /** How many it now holds. */
  entries: number;
}

export const updateBaseline = operation({
  input: z.strictObject({
    only: z._default(z.array(z.enum(PARTS)), []),
    why: z.optional(prose),
    /** Only remove the stale entries. */
    prune: flag,
  }),
  readOnly: false,
  async run({ only, why, prune }, environment): Promise<BaselineResult> {
    const root = rootOf(environment);
    if (!prune) requireReason(await loadConfig(root), why, "baseline");
    const { findings, baseline, error } = await check.run({ only }, environment);
    if (error)
      throw new TrueupError({
        ...error,
        message: `The baseline was not changed, as the check could not run: ${error.message}`,
      });
    const unlisted = prune ? [] : findings.filter(({ severity }) => severity !== "NONE");
    const added = unlisted.map((finding) => ({ ...entryOf(finding), ...(why && { why }) }));
    const removed = baseline?.stale ?? [];
    return whileLocked(environment, async () => {
      const stale = new Set(removed.map((entry) => JSON.stringify(entry)));
      const kept = (readBaseline(root) ?? [])
        .map(({ entry }) => entry)
        .filter((entry) => !stale.has(JSON.stringify(entry)));
      if (added.length + removed.length > 0) writeBaseline(root, [...kept, ...added]);
      return { file: BASELINE_FILE, added, removed, entries: readBaseline(root)?.length ?? 0 };
    });
  },
});
