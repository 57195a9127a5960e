import { dirname, resolve } from "node:path";
import * as z from "zod/mini";
import { renamingsText } from "../../facts/claims/following.ts";
import { parseClaims } from "../../facts/claims/parse.ts";
import { isUnknownPackage } from "../../facts/claims/scope.ts";
import type { ClaimVerdict, Verdict } from "../../facts/claims/verdict.ts";
import { TrueupError } from "../../model/errors.ts";
import { readClaims } from "../../store/facts/claim-files.ts";
import { requireFolder } from "../../store/workspace/layout.ts";
import { pathWithin } from "../../system/confinement.ts";
import { invalidInput, operation } from "../operation.ts";
import { flag, name } from "../schemas.ts";
import { followClaims } from "./follow-claims.ts";
import { programInput, samplingOf } from "./inputs.ts";
import { judgeClaims } from "./judge-claims.ts";
import { type NamedTarget, targetOf } from "./target.ts";

export interface VerifyResult {
  /** No claim is refuted, and with `strict` each is supported. */
  ok: boolean;
  verdicts: ClaimVerdict[];
  counts: Record<Verdict, number>;
}

export const verify = operation({
  input: z.strictObject({
    /** The claims themselves, or the path of a file of them. `-` is standard input. */
    claims: z.union([z.array(z.unknown()), name]),
    strict: flag,
    ...programInput,
  }),
  readOnly: true,
  async run({ claims: given, strict, ...request }, environment): Promise<VerifyResult> {
    const cwd = requireFolder(environment.cwd);
    const claims =
      typeof given === "string"
        ? readClaims(given === "-" ? 0 : resolve(cwd, given), given).map(({ claim }) => claim)
        : parseClaims(given, ([index], cause, hint) => invalidInput(`Claim ${Number(index) + 1}: ${cause}`, hint));
    if (claims.length === 0)
      throw new TrueupError({
        code: "no-claims",
        message: "There are no claims, so nothing was judged.",
        hint: "Add one to `claims`.",
      });
    const target = await targetOf(request, environment);
    const beside =
      typeof given === "string" ? pathWithin(target.sources.root, dirname(resolve(cwd, given))) : undefined;
    const bases = beside === undefined ? target.bases : [...target.bases, beside];
    const verdicts = await judgeClaims(claims, { ...target, bases }, samplingOf(request));
    await suggestPackages(verdicts, { ...target, bases });
    const count = (wanted: Verdict): number => verdicts.filter(({ verdict }) => verdict === wanted).length;
    const counts = { supported: count("supported"), refuted: count("refuted"), "not-provable": count("not-provable") };
    return { ok: counts.refuted === 0 && !(strict && counts["not-provable"] > 0), verdicts, counts };
  },
});

/** A review is judged as it is written, so a package that has moved is only pointed out. */
async function suggestPackages(verdicts: readonly ClaimVerdict[], target: NamedTarget): Promise<void> {
  const open = verdicts.filter(({ evidence }) => isUnknownPackage(evidence.summary));
  if (open.length === 0) return;
  const followed = await followClaims(
    open.map(({ claim }) => claim),
    target,
  );
  for (const [index, { renamings, unknown }] of followed.entries()) {
    const { evidence } = open[index] as ClaimVerdict;
    if (renamings.length === 0) evidence.summary = unknown ?? evidence.summary;
    else {
      evidence.summary = evidence.summary.replace(/(?<= The nearest: ).*/, () => `${renamings[0]?.now}.`);
      evidence.note = renamingsText(renamings);
    }
  }
}
