import type { Language } from "../language.ts";
import { packageModules } from "../shared/package-folders.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { imports } from "./imports.ts";
import { prepare } from "./prepare.ts";
import { references } from "./references.ts";

export const scala: Language = {
  id: "scala",
  extensions: [".scala", ".sc", ".sbt"],
  grammar: { name: "scala", comments: new Set(["comment", "block_comment"]), prepare },
  definitions,
  imports,
  format,
  references,
  modules: packageModules(".scala", "class|trait|object|enum|def|val|var|type|given"),
};
