import type { Infer } from "trueup/skill";

export const RESOLVE = `Resolve this finding of trueup check. Read its diff and evidence beside the text that governs the code, and choose:
- fix: the code is wrong. Edit it first, then answer.
- confirm: the code changed, and the text still holds. The skill confirms the link with your reason, unless its evidence fails. If the code has moved, give its locator as "now".
- supersede: the intent or decision is out of date. Give the new "statement". The person is asked, and the new one takes over its links.
- stuck: you cannot resolve it. The run goes on with the other findings, and ends blocked.
Do not unlink, reword or remove a belief, a claim or evidence, or change the settings or the baseline, to make it pass.`;

const words = { type: "string", pattern: "\\S", maxLength: 1000 } as const;

export const RESOLUTION = {
  type: "object",
  required: ["action", "reason"],
  additionalProperties: false,
  properties: {
    action: { enum: ["fix", "confirm", "supersede", "stuck"] },
    reason: words,
    statement: words,
    now: words,
  },
} as const;
export type Resolution = Infer<typeof RESOLUTION>;

export const RESTORE = `The check showed that the code was wrong, and since then what it is held to has changed. Put each of these back as it was (git diff .trueup shows how), and fix the code instead. If the change has to stay, answer with "restored": false. The run then ends blocked, for a person to decide.`;

export const RESTORATION = {
  type: "object",
  required: ["restored", "reason"],
  additionalProperties: false,
  properties: { restored: { type: "boolean" }, reason: words },
} as const;
