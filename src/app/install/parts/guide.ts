import fs from "node:fs";
import { lineEndOf } from "../../../hosts/formats/exact-text.ts";
import { GUIDE } from "../../../hosts/guide.ts";
import type { GuidePart, SkillPart } from "../../../hosts/host.ts";
import { digest } from "../../../model/digest.ts";
import { assetPath } from "../../../system/assets.ts";
import { ABSENT, CUSTOM, type Site, type Wiring } from "./wiring.ts";

const SIGNATURE = /<!-- trueup install wrote this \((\w+)\)\..*-->\s*$/;

/** Of the words alone, so that a formatter or git's line ends do not count as an edit. */
function digestOf(text: string): string {
  return digest(text.replace(/[^\p{L}\p{N}]/gu, "")).slice(0, 8);
}

function guideBody({ frontMatter }: GuidePart): string {
  const yaml = (value: string | boolean): string => (/^\w/.test(`${value}`) ? `${value}` : JSON.stringify(value));
  return `---\n${Object.entries(frontMatter)
    .map(([key, value]) => `${key}: ${yaml(value)}\n`)
    .join("")}---\n\n${GUIDE}\n`;
}

function guideText(part: GuidePart | SkillPart): string {
  const page = (name: string): string => fs.readFileSync(assetPath(`../skills/${name}/SKILL.md`), "utf8");
  const body = "shipped" in part ? `${page(part.shipped).replaceAll("\r\n", "\n")}\n` : guideBody(part);
  return `${body}<!-- trueup install wrote this (${digestOf(body)}). Once you edit it, trueup leaves it alone. -->\n`;
}

/** A whole file of ours. Its signature tells an older release's text, which is replaced, from the user's, which is not. */
export function guideWiring(part: GuidePart | SkillPart, { draft }: Site): Wiring {
  const signatureOf = (text = ""): string | undefined => SIGNATURE.exec(text)?.[1];
  const find: Wiring["find"] = () => {
    const { text } = draft.file(part.file);
    if (text === undefined) return ABSENT;
    return signatureOf(text) === digestOf(text.replace(SIGNATURE, "")) ? { state: "present", commands: [] } : CUSTOM;
  };
  return {
    label: "shipped" in part ? `${part.shipped} skill` : part.file.endsWith("SKILL.md") ? "skill" : "rules",
    places: [part.file],
    find,
    add() {
      if (find().state === "custom") return `${part.file} has your own edits, and was kept.`;
      const file = draft.file(part.file);
      const text = guideText(part);
      if (signatureOf(file.text) !== signatureOf(text)) file.text = text.replaceAll("\n", lineEndOf(file.text ?? ""));
      return undefined;
    },
    remove() {
      if (find().state === "present") draft.file(part.file).text = undefined;
    },
  };
}
