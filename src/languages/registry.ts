import { extensionOf } from "../model/paths.ts";
import type { Language } from "./language.ts";
import { python } from "./python/index.ts";

export const LANGUAGES: readonly Language[] = [python];

const byExtension = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])),
);

export function languageOf(path: string): Language | undefined {
  return byExtension.get(extensionOf(path));
}
