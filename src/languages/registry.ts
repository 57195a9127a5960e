import { extensionOf } from "../model/paths.ts";
import { bash } from "./bash/index.ts";
import { c, cpp } from "./c/index.ts";
import { cSharp } from "./c-sharp/index.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript, tsx, typescript } from "./javascript/index.ts";
import { kotlin } from "./kotlin/index.ts";
import type { Language } from "./language.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby/index.ts";
import { rust } from "./rust/index.ts";
import { scala } from "./scala/index.ts";
import { sql } from "./sql/index.ts";
import { swift } from "./swift/index.ts";

export const LANGUAGES: readonly Language[] = [
  python,
  javascript,
  typescript,
  tsx,
  go,
  rust,
  java,
  c,
  cpp,
  ruby,
  php,
  cSharp,
  kotlin,
  scala,
  swift,
  bash,
  sql,
];

const byExtension = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])),
);

export function languageOf(path: string): Language | undefined {
  return byExtension.get(extensionOf(path));
}
