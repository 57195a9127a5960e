import { parseDocument, stringify } from "yaml";
import { digest } from "../../model/digest.ts";
import { excerpt } from "../../model/wording.ts";

/** The limits of the Agent Skills format, which all three hosts read. */
const MAX_NAME = 64;
export const MAX_DESCRIPTION = 1024;
const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)(?<=\n)---[ \t]*(?:\n|$)/;

export interface FrontMatter {
  name: string;
  description: string;
  [key: string]: unknown;
}

/** A name that hosts accept. Empty if the text has no Latin letter or digit. */
export function skillNameFrom(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, MAX_NAME).replace(/-$/, "");
}

/** What a SKILL.md says of itself. Without front matter, the folder names it and its first paragraph describes it. */
export function frontMatterOf(page: string, folderName: string): FrontMatter {
  const [head = "", yaml = ""] = FRONT_MATTER.exec(page) ?? [];
  const { name, description, ...others } = lenientYaml(yaml);
  const stated = typeof description === "string" ? description.trim() : "";
  return {
    name: skillNameFrom(typeof name === "string" ? name : "") || skillNameFrom(folderName),
    description: excerpt(stated || firstParagraph(page.slice(head.length)), MAX_DESCRIPTION),
    ...others,
  };
}

/** Hosts accept `description: Use when: …`, which YAML does not, so a key that fails to parse is taken as text. */
function lenientYaml(yaml: string): Record<string, unknown> {
  const fieldsOfKey = (entry: string): object => {
    const [, key, text = ""] = /^([\w-]+):([\s\S]*)/.exec(entry) ?? [];
    return yamlMap(entry) ?? (key === undefined ? {} : { [key]: text.trim() });
  };
  return yamlMap(yaml) ?? Object.assign({}, ...yaml.split(/^(?=[\w-]+:)/m).map(fieldsOfKey));
}

function yamlMap(yaml: string): Record<string, unknown> | undefined {
  const document = parseDocument(yaml, { logLevel: "silent" });
  try {
    const value = document.errors.length === 0 ? document.toJS() : undefined;
    return value?.constructor === Object ? value : undefined;
  } catch {
    // Text that starts with `*` is read as an alias, and fails only here.
    return undefined;
  }
}

function firstParagraph(body: string): string {
  const prose = body.replace(/<!--[\s\S]*?-->|^```[\s\S]*?^```/gm, "");
  const paragraph = prose.split(/\n\s*\n|^#+ .*$/m).find((text) => text.trim() !== "");
  return paragraph ?? prose.replace(/^#+ /gm, "");
}

/** How the agent starts the skill: a shell command for trueup, and the skill's folder as a shell word. */
export interface Start {
  trueup: string;
  folder: string;
}

/** The whole of a SKILL.md that leaves the order of work to the program. */
export function thinPage(front: FrontMatter, { trueup, folder }: Start): string {
  return `---
${stringify(front, { lineWidth: 0 })}---

A program decides the steps of this skill. Start it from the top of the repository:

\`\`\`sh
${trueup} skill run ${folder}
\`\`\`

If the skill takes input, write it to a JSON file and add \`--input FILE\`.

It runs its commands itself, and stops when it needs you. It then prints one request, and the command that answers it.${
    trueup === "trueup" ? "" : `\nWhere that command starts with \`trueup\`, write \`${trueup}\` instead.`
  }

- \`agent_task\`: do what it says, and answer with JSON that fits its schema.
- \`ask_user\`: put the question to the person, and pass on their answer. Never answer it for them.
- \`interrupted\`: a command was cut short. Tell the person, and retry only if they agree.

Go on until the run is \`completed\`, \`blocked\`, \`refused\` or \`failed\`, then report that ending and its reason. Do not do
the steps outside the program, and do not call the work done unless the run is \`completed\`.
`;
}

/** Whether a SKILL.md sends the agent to a program, rather than holding the steps as prose. */
export function startsProgram(page: string): boolean {
  return /\btrueup(?:\.js["']?)? skill run\b/.test(page);
}

const MARKER = /\n<!-- generated-by: trueup; source: (\S+); digest: (\w+) -->\n?/;

/** The marker names the skill's folder, and holds a digest of the text, so that a later edit is noticed. */
export function signed(page: string, source: string): string {
  return `${page}\n<!-- generated-by: trueup; source: ${encodeURI(source)}; digest: ${digest(page)} -->\n`;
}

/** Undefined if trueup did not write the page. */
export function signatureOf(text: string): { source: string; isEdited: boolean } | undefined {
  const [, source, signature] = MARKER.exec(text) ?? [];
  if (source === undefined) return undefined;
  try {
    return { source: decodeURI(source), isEdited: digest(text.replace(MARKER, "")) !== signature };
  } catch {
    return undefined;
  }
}
