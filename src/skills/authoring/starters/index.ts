import type { Language, Starter } from "../starter.ts";
import { go } from "./go.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";
import { typescript } from "./typescript.ts";

export const STARTERS: Readonly<Record<Language, Starter>> = { typescript, python, go, rust };

const EXAMPLE_TASK = "Say in one sentence what this repository is for.";
const FOLLOW_PROSE = "Follow the SKILL.md in the folder that you gave to `trueup skill run`, then summarise the work.";

function scenario(description: string, answer: string, expect: string): string {
  return `{
  "description": "${description}",
  "answers": { "work": { "summary": "It is done." }, "approve": "${answer}" },
  "commands": { "check": { "stdout": "ready\\n" } },
  "expect": ${expect}
}
`;
}

/** A first program, with a scenario for each of its endings. */
export function starterProgram(starter: Starter, wrapsProse: boolean): Record<string, string> {
  return {
    [starter.program]: starter.source(JSON.stringify(wrapsProse ? FOLLOW_PROSE : EXAMPLE_TASK)),
    "fixtures/scenarios/accepted.json": scenario(
      "The person accepts the work.",
      "yes",
      '{ "status": "completed", "result": { "summary": "It is done." } }',
    ),
    "fixtures/scenarios/declined.json": scenario(
      "The person says no.",
      "no",
      '{ "status": "refused", "reason": "declined" }',
    ),
    "fixtures/scenarios/check-fails.json": `{
  "description": "No work is asked for when the check fails.",
  "commands": { "check": { "exit_code": 1 } },
  "expect": { "status": "blocked", "reason": "the check passes" }
}
`,
  };
}
