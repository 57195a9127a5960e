import { asPlainName, blank, type Rewrite } from "../shared/code-rewrites.ts";

/** None of these adds or removes a quote or a comment's marker, so they do no harm inside strings and comments. */
const REWRITES: Rewrite[] = [
  // A macro's variables become plain names, and `$(…),*` plain tokens. The grammar has no token for `~`.
  [/(?<![\w$])\$(?=[a-zA-Z_])/g, () => "_"],
  [/[$~]/g, () => "@"],
  [/\b(?:r#)?try!(?=\()/g, (name) => "z".repeat(name.length)],
  [/\b(?:[iuf](?:8|16|32|64|128|size)|str|char|bool)(?=!\s*[([{])/g, asPlainName],
  [/raw\b(?<=&\s*raw)(?!\s+(?:const|mut)\b)/g, asPlainName],
  // Modifiers that the grammar does not know.
  [/\bunsafe(?=\s+(?:extern\s*(?:"[\w-]*"\s*)?\{|static\b))/g, blank],
  [/\b(?:safe(?=\s+(?:fn|static)\b)|auto(?=\s+trait\b)|default(?=\s+(?:type|impl|const\s+\w+\s*:)))/g, blank],
  [/\bpub(?=\s+type\s+\w+\s*;)/g, blank],
  // Empty generics and bounds, `A::<B>` where only a type can stand, and a negative constant argument.
  [/(?<=\w)(?<!\buse)<>|:(?=\s*[,>])(?<=[<,]\s*'?\w+:)/g, blank],
  [/::(?=<[^<>()]*>\s*[)=])(?<=\w:\s+\w+::)|::(?=<)(?<=->\s*\w+::)/g, blank],
  [/-(?=\d+(?:,\s*)?>)(?<=[<,]\s*-)/g, () => "0"],
];

/** Hides valid syntax that the grammar rejects. The tree keeps the original text, so fingerprints lose nothing. */
export function prepare(source: string): string {
  return REWRITES.reduce((text, [pattern, replace]) => text.replace(pattern, replace), source);
}
