// `trueup/skill`: write a resumable skill as an ordinary function. See docs/skill-sdks.md.
export type { Command, CommandOptions, Context, Option } from "./context.ts";
export { Blocked, defineSkill, Refused } from "./define.ts";
export type { Infer, Schema } from "./infer.ts";
export type { CommandResult } from "./protocol.ts";
export type {
  CheckOptions,
  ClaimVerdict,
  DriftOptions,
  FactDiff,
  Finding,
  PathOptions,
  Report,
  Verdict,
} from "./report.ts";
