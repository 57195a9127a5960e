import type { Language } from "../language.ts";
import { parseCurly } from "../shared/curly/parse.ts";
import { words } from "../shared/curly/pieces.ts";
import { curlyReferences } from "../shared/curly/references.ts";
import { definitions } from "./definitions.ts";
import { dialect } from "./dialect.ts";
import { format } from "./format.ts";
import { imports, modules } from "./modules.ts";

const CONTEXTUAL_KEYWORDS = words("async await get init nameof partial record required set value var when where yield");

export const cSharp: Language = {
  id: "c_sharp",
  extensions: [".cs", ".csx"],
  parse: (source) => parseCurly(source, dialect),
  definitions,
  imports,
  format,
  references: {
    ...curlyReferences,
    super: ["base"],
    isLabel: ({ text }) => CONTEXTUAL_KEYWORDS.has(text),
    builtinMethods: words(`Add AddRange Any Append Clear Close Contains ContainsKey Count Dispose Equals First Format
      GetEnumerator GetHashCode GetType IndexOf Insert Invoke Join Length Parse Read Remove Replace Select Split Sum
      ToArray ToList ToString Trim TryGetValue Value Where Write WriteLine`),
  },
  modules,
};
