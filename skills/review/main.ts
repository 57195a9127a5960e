// The model reviews a change from its fact diff. What it states as fact is judged by trueup, and not taken on its word.
import { type ClaimVerdict, type Context, defineSkill } from "trueup/skill";
import { INPUT, INSTRUCTION, REVIEW, REVISE, type Remark } from "./tasks.ts";

const ROUNDS = 4;

interface Judged extends Remark {
  verdict?: ClaimVerdict;
}

function judge(ctx: Context, remarks: Remark[], paths: string[] | undefined): Judged[] {
  const claims = remarks.flatMap(({ claim }) => (claim ? [claim] : []));
  if (claims.length === 0) return remarks;
  const { verdicts, error } = ctx.verifyClaims("verify", claims, { paths });
  if (error) ctx.blocked(`The claims could not be judged. ${error.message} ${error.hint}`);
  const queue = [...verdicts];
  return remarks.map((remark) => ({ ...remark, verdict: remark.claim && queue.shift() }));
}

const essence = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

defineSkill((ctx: Context) => {
  const { since = "HEAD", paths } = ctx.input(INPUT) ?? {};
  const report = ctx.factDiff("diff", since, { paths });
  const advice = report.error?.hint ?? 'To review a branch, start again with the input {"since": "main"}.';
  if (!report.ok) ctx.blocked(`${report.summary} ${advice}`);

  const refuted = new Map<string, { text: string; refutation: string }>();
  let answer = ctx.agentTask("review", INSTRUCTION, { since, ...report.diff, omitted: report.omitted }, REVIEW);
  for (let round = 1; ; round++) {
    const remarks = judge(ctx, answer.findings, paths);
    for (const { text, verdict } of remarks)
      if (verdict?.verdict === "refuted") refuted.set(essence(text), { text, refutation: verdict.summary });
    const sentBack = remarks.flatMap(({ text, claim, verdict }): object[] => {
      if (claim && verdict?.verdict !== "supported") return [{ text, ...verdict }];
      // What was shown to be false does not become a matter of opinion.
      const earlier = refuted.get(essence(text));
      return earlier && !claim ? [{ text, verdict: "refuted", summary: earlier.refutation }] : [];
    });
    if (sentBack.length === 0) {
      const findings = remarks.map(({ text, claim, verdict }) =>
        verdict
          ? { text, standing: "supported", claim, fact: verdict.summary, evidence: verdict.witness }
          : { text, standing: "opinion" },
      );
      return { since, change: report.summary, findings, refuted: [...refuted.values()] };
    }
    if (round === ROUNDS)
      ctx.blocked(`After ${ROUNDS} rounds, these findings are still not supported: ${JSON.stringify(sentBack)}`);
    answer = ctx.agentTask("revise", REVISE, { sentBack, findings: answer.findings }, REVIEW);
  }
});
