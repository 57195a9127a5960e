import fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

export type Target =
  | { kind: "sdk" }
  | { kind: "builtin" }
  /** A module that the runner evaluates itself, so that its imports come back here. */
  | { kind: "source"; path: string }
  | { kind: "json"; path: string }
  /** Left to Node: packages, and CommonJS files. */
  | { kind: "native"; specifier: string };

export const TYPESCRIPT = /\.m?ts$/;
const LOCAL = /^(?:\.{1,2}(?:\/|$)|\/|file:)/;
const MODULE_SYNTAX = /^\s*(?:import\s*[{*"']|import\s+\w|export\s)/m;

export function readSource(path: string): string {
  const bytes = fs.readFileSync(path);
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  return bytes.toString(isUtf16 ? "utf16le" : "utf8").replace(/^\uFEFF/, "");
}

/** Takes each way in which TypeScript projects name a file: `./a.ts`, `./a.js`, `./a` and `./folder`. */
function findFile(path: string): string | undefined {
  const candidates = [path, path.replace(/\.(m?)js$/, ".$1ts"), `${path}.ts`, `${path}.js`, `${path}/index.ts`];
  const found = candidates.find((each) => fs.existsSync(each) && fs.statSync(each).isFile());
  return found && fs.realpathSync(found);
}

export function fileTarget(path: string): Target {
  if (path.endsWith(".json")) return { kind: "json", path };
  const isModule = /\.(?:m?ts|mjs)$/.test(path) || (path.endsWith(".js") && MODULE_SYNTAX.test(readSource(path)));
  return isModule ? { kind: "source", path } : { kind: "native", specifier: pathToFileURL(path).href };
}

function packageTarget(specifier: string, importer: string): Target {
  try {
    const path = createRequire(importer).resolve(specifier);
    if (TYPESCRIPT.test(path)) return { kind: "source", path };
  } catch (error) {
    const isAbsent = (error as { code?: string }).code === "MODULE_NOT_FOUND";
    if (isAbsent && specifier === "@operatorstack/yield") return { kind: "sdk" };
  }
  return { kind: "native", specifier };
}

export function resolveImport(specifier: string, importer: string): Target {
  if (specifier === "trueup/skill") return { kind: "sdk" };
  if (isBuiltin(specifier)) return { kind: "builtin" };
  if (!LOCAL.test(specifier)) return packageTarget(specifier, importer);
  const path = findFile(fileURLToPath(new URL(specifier, pathToFileURL(importer))));
  if (!path) throw new Error(`${importer} imports ${specifier}, which does not exist.`);
  return fileTarget(path);
}
