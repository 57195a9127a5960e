import { languageOf } from "../../languages/registry.ts";
import { remembered } from "../../model/memo.ts";
import { baseNameOf, folderOf } from "../../model/paths.ts";
import { escapedForRegExp } from "../../model/text.ts";
import { modulePathOf } from "../retrieval/roles.ts";
import type { CodeBase } from "./code-base.ts";

const WORD = /[\w-]+/g;

export interface Text {
  text: string;
  words: ReadonlySet<string>;
}

export function withWords(text: string): Text {
  return { text, words: new Set(text.match(WORD)).add("") };
}

/** One way to name some files. */
interface Clue {
  pattern: RegExp;
  files: string[];
}

/**
 * Finds which of some files a text may lead to in a way that no edge shows: it reads a prompt or data by name or from a
 * folder, or it imports a file that is deleted or not indexed.
 */
export class FileMentions {
  /** By a word that a text must hold, or "" for none, so that each text is not searched for every file. */
  private readonly clues = new Map<string, Map<string, Clue>>();

  constructor(files: Iterable<string>, code: CodeBase) {
    for (const file of files) {
      const stem = baseNameOf(modulePathOf(file));
      const folder = baseNameOf(folderOf(file));
      this.add(file, "(?<![\\w-])", baseNameOf(file), "(?![\\w-])");
      if (!languageOf(file)) {
        this.add(file, "[\"'`/]", stem, "[\"'`]");
        if (folder !== "") this.add(file, "[\"'`/]", folder, "/?(?:[\"'`{*%]|\\$\\{)");
      } else if (!code.facts(file)) this.add(file, "(?<![\\w-])", stem, "(?![\\w-])");
    }
  }

  /** Lists of files, which may overlap. */
  in({ text, words }: Text): string[][] {
    const keys = this.clues.size < words.size ? [...this.clues.keys()].filter((key) => words.has(key)) : [...words];
    const clues = keys.flatMap((word) => [...(this.clues.get(word)?.values() ?? [])]);
    return clues.filter(({ pattern }) => pattern.test(text)).map(({ files }) => files);
  }

  private add(file: string, before: string, name: string, after: string): void {
    const source = before + escapedForRegExp(name) + after;
    const alike = remembered(this.clues, name.match(WORD)?.[0] ?? "", () => new Map());
    remembered(alike, source, () => ({ pattern: new RegExp(source), files: [] })).files.push(file);
  }
}
