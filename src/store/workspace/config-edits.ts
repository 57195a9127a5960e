import fs from "node:fs";
import { Document, isMap, isNode, isScalar, type Node, type Scalar, type YAMLMap } from "yaml";
import type { Json } from "../../model/json.ts";
import { encodeText } from "../../model/text.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { INITIAL_CONFIG, parseConfig } from "./config.ts";
import { CONFIG_FILE, confinedPath } from "./layout.ts";
import { readWorkspaceFile } from "./workspace.ts";
import { firstDocument } from "./yaml-documents.ts";
import { YamlSource } from "./yaml-fields.ts";

export interface Setting {
  /** The keys that lead to it. */
  path: string[];
  value: Json;
  comment?: string;
}

/** A last line that closes the file, as if it were front matter. */
const DOCUMENT_END = /(?<=\n)(?:---|\.\.\.)[ \t\n]*$/;
const STYLE = { lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false };

/** Adds the settings that the config does not have, and returns them. Use it under the workspace's lock. */
export function addSettings(root: string, settings: readonly Setting[], { dryRun = false } = {}): Setting[] {
  const path = confinedPath(root, CONFIG_FILE);
  const file = fs.existsSync(path) ? readWorkspaceFile(root, CONFIG_FILE) : undefined;
  const before = file?.text ?? INITIAL_CONFIG;
  const read = (parseConfig(before).unread && firstDocument(before)?.text) || before;
  const { document } = new YamlSource(CONFIG_FILE, read, 1);
  const added = settings.filter((setting) => !document.hasIn(setting.path));
  const end = DOCUMENT_END.exec(read)?.index ?? read.length;
  const text = added.reduce(withSetting, before.slice(0, end)) + before.slice(end);
  parseConfig(text);
  if (added.length > 0 && !dryRun) writeAtomically(path, encodeText(text, file));
  return added;
}

/** Inserts lines and leaves every other byte alone, unless the section is written inline, as `{}` or `~`. */
function withSetting(original: string, setting: Setting): string {
  const text = original === "" || original.endsWith("\n") ? original : `${original}\n`;
  const { document } = new YamlSource(CONFIG_FILE, text, 1);
  let section: unknown = document.contents;
  let key: Node | undefined;
  let depth = 0;
  for (; isMap(section); depth++) {
    const pair = section.items.find((item) => String(item.key) === setting.path[depth]);
    if (!pair) break;
    [key, section] = [pair.key as Node, pair.value];
  }
  const rest = nested(setting, depth);
  const columnOf = (node: Node): number =>
    (node.range?.[0] ?? 0) - text.lastIndexOf("\n", (node.range?.[0] ?? 0) - 1) - 1;
  const inserted = (after: number, column: number): string => {
    const at = text.indexOf("\n", after - 1) + 1;
    const lines = rest.toString(STYLE).replace(/^(?=.)/gm, " ".repeat(column));
    return text.slice(0, at) + (depth === 0 && at > 0 ? "\n" : "") + lines + text.slice(at);
  };
  if (isMap(section) && !section.flow)
    return inserted(depth === 0 ? text.length : endOf(section), columnOf(section.items[0]?.key as Node));
  if (section === null || (isScalar(section) && section.value === ""))
    return key ? inserted(key.range?.[1] ?? 0, columnOf(key) + 2) : inserted(text.length, 0);
  if (isMap(section)) {
    section.flow = false;
    section.items.push(...(rest.contents as YAMLMap).items);
  } else {
    const commentBefore = isNode(section) ? section.comment : undefined;
    document.setIn(setting.path.slice(0, depth), Object.assign(rest.contents as YAMLMap, { commentBefore }));
  }
  return document.toString(STYLE);
}

/** Where the last value ends, before any comment that follows and may belong to the next section. */
function endOf(node: unknown): number {
  if (!isMap(node) || node.flow) return (node as Node).range?.[1] ?? 0;
  const last = node.items.at(-1);
  return endOf(last?.value ?? last?.key);
}

function nested({ path, value, comment }: Setting, depth: number): Document {
  const keys = path.slice(depth);
  const document = new Document(keys.reduceRight<Json>((inner, key) => ({ [key]: inner }), value));
  if (comment) (document.getIn(keys, true) as Scalar).comment = ` ${comment}`;
  return document;
}
