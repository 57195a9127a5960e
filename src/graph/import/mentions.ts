import { lastName } from "../../languages/file-facts.ts";
import { languageOf } from "../../languages/registry.ts";
import { fileId, symbolId } from "../../model/locator.ts";
import { baseNameOf, folderOf, isWithin, joinPath } from "../../model/paths.ts";
import type { CodeBase, SymbolEntry } from "../code/code-base.ts";
import { stemOf } from "./document.ts";

/** Finds the code that prose names. A wrong proposal costs a person's attention, so whatever is ambiguous is left out. */

const FENCE = /^[ \t]*(```|~~~)[\s\S]*?^[ \t]*\1/gm;
const CODE_SPAN = /`([^`\n]+)`/g;
const LINK_TARGET = /\]\(<?([^)>\n]+)>?\)/g;
const PATH = /^@?(.+?)(?::L?\d+(?:[-:]L?\d+)?|#L\d+(?:-L?\d+)?|(?:#|::?)([\p{L}_$][\p{L}\p{N}_$.:]*)(?:\(\))?)?$/u;
const NAME = /^@?([\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#|->)[\p{L}_$][\p{L}\p{N}_$]*)*)(\(.*\)|<.*>)?$/u;
/** Outside backticks, a name counts only where the sentence says that it is one. */
const NAME_IN_PROSE =
  /(?<![\w./-])[A-Za-z_][\w.]*\w(?:\(\)|(?= (?:class|function|method|component|hook|interface|struct|trait|enum)\b))/g;
const COMPOUND = /[\p{Ll}\p{N}]\p{Lu}|\p{Lu}{2}\p{Ll}|[\p{L}\p{N}]_[\p{L}\p{N}]/u;
const TEST =
  /(?:^|\/)(?:tests?|__tests__|spec|fixtures|testdata|vendor|third_party)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_/;
const DOCUMENTATION =
  /(?:^|\/)(?:docs?|adrs?|decisions|specs|openspec|\.kiro|\.specify|\.claude)\/.*\.(?:mdx?|rst|png|svg|jpe?g)$|(?:^|\/)(?:README|AGENTS|CLAUDE|CONTRIBUTING|CHANGELOG|LICENSE)[^/]*$|^[^/]+\.md$|[.-]lock(?:\.\w+)?$/;

/** The locators of the files and symbols that `text` names. `from` is the path of its document. */
export function mentionedCode(code: CodeBase, text: string, from: string): string[] {
  const prose = text.normalize("NFC").replace(FENCE, "");
  const spans = [...prose.matchAll(CODE_SPAN)].map(([, span = ""]) => span.trim());
  const targets = [...prose.matchAll(LINK_TARGET)].map(([, target = ""]) => target.replaceAll("%20", " "));
  const unquoted = prose
    .replace(CODE_SPAN, " ")
    .replace(LINK_TARGET, " ")
    .replace(/\w+:\/\/\S+/g, " ");
  const barePaths = (unquoted.match(/[\p{L}\p{N}_@./#-]+/gu) ?? [])
    .map((word) => word.replace(/\.+$/, ""))
    // Node.js and Vue.js are not files.
    .filter((word) => word.includes("/") || (languageOf(word) && !/^\p{Lu}\p{L}*\.js$/u.test(word)));

  const files = new Set<string>();
  const found = new Set<string>();
  const names: string[] = [];
  for (const mention of [...spans, ...targets, ...barePaths]) {
    const [, typed = "", member] = PATH.exec(mention.replace(/^(?:sym|file):/, "")) ?? [];
    const path = fileNamed(code, typed, folderOf(from));
    if (path === undefined && spans.includes(mention)) names.push(mention);
    if (path === undefined || DOCUMENTATION.test(path)) continue;
    files.add(path);
    const [symbol, rival] = member ? symbolsNamed(code, member).filter((entry) => entry.path === path) : [];
    found.add(symbol && !rival ? symbolId(path, symbol.name) : fileId(path));
  }
  const spoken = (unquoted.match(NAME_IN_PROSE) ?? []).filter((name) => COMPOUND.test(name) || /\w\.\w+\(/.test(name));
  for (const name of [...names, ...spoken]) {
    const symbol = symbolMeant(code, name, files, folderOf(from));
    if (symbol) found.add(symbolId(symbol.path, symbol.name));
  }
  return [...found];
}

function fileNamed({ project }: CodeBase, typed: string, folder: string): string | undefined {
  const path = typed.replaceAll("\\", "/");
  if (!/[./]|file$/.test(path)) return undefined;
  const exact = [joinPath(folder, path), joinPath(path)].find((each) => project.has(each));
  if (exact !== undefined) return exact;
  // A bare `config.json` may be anyone's. The end of a path, or a source file's name, is this repository's.
  if (!path.includes("/") && !languageOf(path)) return undefined;
  const endings = project.filesNamed(baseNameOf(path)).filter((each) => each.endsWith(`/${path}`));
  return only(endings.filter((each) => isWithin(each, folder))) ?? only(endings);
}

function symbolsNamed(code: CodeBase, typed: string): SymbolEntry[] {
  const name = typed.replace(/::|#|->/g, ".");
  const fits = ({ path, name: own }: SymbolEntry): boolean => {
    const modules = [`${folderOf(path)}/${stemOf(path)}`, folderOf(path)];
    return modules.some((module) => `.${module.replaceAll("/", ".")}.${own}`.endsWith(`.${name}`));
  };
  return code.symbolsNamed(lastName(name)).filter((entry) => entry.kind !== "module" && fits(entry));
}

function symbolMeant(
  code: CodeBase,
  mention: string,
  files: ReadonlySet<string>,
  folder: string,
): SymbolEntry | undefined {
  const [, name, brackets] = NAME.exec(mention) ?? [];
  if (name === undefined) return undefined;
  const entries = symbolsNamed(code, name);
  const inNamedFile = only(entries.filter(({ path }) => files.has(path)));
  if (inNamedFile) return inNamedFile;
  const sources = entries.filter(({ path }) => !TEST.test(path));
  const entry = only(sources.filter(({ path }) => isWithin(path, folder))) ?? only(sources);
  if (!entry || COMPOUND.test(name) || /\.|::|#|->/.test(name)) return entry;
  // One plain word, such as `test` or `main`, is more often a command, a branch or a key.
  const looksLikeCode = brackets !== undefined || /^\p{Lu}\p{Ll}{2}/u.test(name);
  return looksLikeCode && entry.owner === "" ? entry : undefined;
}

function only<Item>(items: readonly Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}
