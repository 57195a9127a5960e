import type { Language } from "../language.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { imports, modules } from "./modules.ts";
import { prepare } from "./prepare.ts";
import { references } from "./references.ts";

export const go: Language = {
  id: "go",
  extensions: [".go"],
  grammar: {
    name: "go",
    comments: new Set(["comment"]),
    // `go:generate` and `go:fix` are read by tools, and do not change the program.
    directive: /^\/\/(?:go:(?!generate|fix)[a-z]|export \S+\s*$)/,
    prepare,
  },
  definitions,
  imports,
  format,
  references,
  modules,
};
