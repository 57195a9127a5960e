import type { Language } from "../language.ts";
import { parseCurly } from "../shared/curly/parse.ts";
import { words } from "../shared/curly/pieces.ts";
import { curlyReferences } from "../shared/curly/references.ts";
import { definitions } from "./definitions.ts";
import { cDialect, cppDialect } from "./dialect.ts";
import { format } from "./format.ts";
import { imports, modules } from "./modules.ts";

const builtinMethods =
  words(`append at back begin c_str clear count data emplace emplace_back empty end erase find first
  front get insert length lock pop pop_back push push_back release reserve reset resize second size str substr swap top value`);

const common = {
  family: "c",
  definitions,
  imports,
  format,
  references: { ...curlyReferences, builtinMethods },
  modules,
};

export const c: Language = { ...common, id: "c", extensions: [".c"], parse: (source) => parseCurly(source, cDialect) };

/** A `.h` file may hold either language, and C read as C++ loses only names such as `new` and `class`. */
export const cpp: Language = {
  ...common,
  id: "cpp",
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh", ".hxx", ".h++", ".inl", ".ipp", ".tpp"],
  parse: (source) => parseCurly(source, cppDialect),
};
