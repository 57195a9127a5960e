import type { GuidePart, SkillPart } from "./host.ts";

export const GUIDE_DESCRIPTION =
  "Finds code and the intents, decisions and tasks that govern it, and keeps them true. Use it before changing code in this repository, after making a design decision, when drift is reported, and before finishing.";

/** It is the same on every machine, since teams commit it. */
export const GUIDE = `# trueup

This repository keeps intents, plans and decisions in \`.trueup/\`, linked to the code that they govern. A link drifts when
that code's meaning changes. Each command below is also a tool of the \`trueup\` MCP server. Where trueup is a dependency
of the project, run it as \`npx trueup\`.

1. **Before work, get context.** \`trueup context "<topic, bug report or path>"\` gives the code, what governs it, what
   was decided and what is left. It costs less than searching. \`trueup impact <locator>\` lists what a change reaches.
2. **Link what you build.** \`trueup link task:<plan>/<n> sym:<path>#<Name>\`, then \`trueup task done task:<plan>/<n>\`.
   For a new rule: \`trueup intent <slug> -s "<what must hold>"\`, then \`trueup link int:<slug> <locator>\`.
3. **Remember what the code cannot say.** \`trueup remember "<decision>" --why "<reason>" --about <locator>\`. To change
   a decision, add \`--supersedes <id>\`. \`trueup recall "<words>"\` finds earlier ones.
4. **Check before you finish.** \`trueup check\` exits 1 on drift, and shows each diff beside the text that governs it.
5. **Confirm only after reading that diff.** If the text still holds:
   \`trueup confirm <from> <to> --why "<why it holds>"\`. If not, fix the code, or ask whether the text should change.
   Never confirm, unlink or edit a fingerprint just to make the check pass.

\`trueup skill run resolve-drift\` takes you through a failing check, and \`trueup skill run review\` through a review.
`;

/** The folders of skills/, in the package. */
export const SHIPPED_SKILLS: readonly string[] = ["resolve-drift", "review"];

export function shippedSkillsIn(folder: string): SkillPart[] {
  return SHIPPED_SKILLS.map((name) => ({ kind: "guide", file: `${folder}/skills/${name}/SKILL.md`, shipped: name }));
}

export function skillIn(folder: string): GuidePart {
  return {
    kind: "guide",
    file: `${folder}/skills/trueup/SKILL.md`,
    frontMatter: { name: "trueup", description: GUIDE_DESCRIPTION },
  };
}
